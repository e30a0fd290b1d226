"""Numbers, phrases and text. What belongs to one language lies in its folder; see `locales`.

Numbers are read in three steps: `numeral_words` finds number words, `numerals` joins them, and
`numbers` and `calendar` say what they mean. `spoken` goes the other way, from figures to words.
"""
