"""The Latin letters as Korean names them."""

KOREAN_LETTER = (
    "(?:에이치|더블유|에이|에프|아이|제이|케이|에스|브이|엑스|와이|제트"
    "|[비씨디이지엘엠엔오피큐알티유])"
)
