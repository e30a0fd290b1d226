// What was said, following the sound.

import { button, h } from "./dom.js";
import { clock, t } from "./wording.js";

/** The lines, with `follow(seconds)` and `point(finding)` to mark one. `onPick` is given a line's time. */
export function transcript({ lines, language }, onPick) {
  const items = lines.map((line) => h(`li.${line.side}`, {},
    h("div.who", {}, t(`side.${line.side}`), " ",
      line.start_s != null && button(clock(line.start_s), () => onPick(line.start_s), { class: "text", tabindex: -1 })),
    line.tools.map(tool),
    h("p", { lang: language }, line.text,
      line.unspoken != null && [" ", h("span.chip.warn", {}, t("call.cut")), " ", h("s", { title: t("call.unspoken") }, line.unspoken)]),
    line.heard && line.heard !== line.text && h("p.soft", {}, t("call.heard", { text: line.heard }))));
  const list = h("ol.transcript", { tabindex: 0, "aria-label": t("call.words") }, items);
  let current;
  function show(place) {
    if (items[place] === current) return;
    current?.removeAttribute("aria-current");
    current = items[place];
    current?.setAttribute("aria-current", "true");
    if (current) list.scrollTop = current.offsetTop - list.clientHeight / 3;
  }
  list.follow = (seconds) => show(lines.findLastIndex(({ start_s }) => start_s != null && start_s <= seconds));
  list.point = ({ turn, evidence }) => {
    const quoted = evidence ? lines.findIndex((line) => line.text.includes(evidence) && (turn ?? line.turn) === line.turn) : -1;
    show(quoted >= 0 || turn == null ? quoted : lines.findLastIndex((line) => line.turn === turn));
  };
  return list;
}

const tool = ({ name, status, arguments: given, result }) =>
  h("details.tool", {},
    h("summary", {}, t("call.tool"), " ", h("code", {}, name), status && ` · ${t(`tool.${status}`)}`),
    [given, result].filter(Boolean).map((text) => h("pre", {}, text)));
