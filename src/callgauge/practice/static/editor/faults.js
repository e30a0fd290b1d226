// Faults: those of files, listed by line, and those of a form, under the box that mends each.

import { h } from "../dom.js";
import { t } from "../wording.js";
import { idOf } from "./fields.js";

function whereIs({ file, line, row }) {
  if (row) return t("trainer.row", { file, row: String(row) });
  return line ? t("trainer.place", { file, line: String(line) }) : file;
}

export const faultList = (faults) =>
  h("ul.bullets", {}, faults.map((fault) => h("li", {}, h("code", {}, whereIs(fault)), ": ", fault.cause)));

/** What a form can hold and a file cannot, so that the server would never see it. */
export const storyFaults = ({ customer: { knows } }) =>
  knows.flatMap((row, n) => {
    const isRepeated = knows.findIndex(([name]) => name.trim() === row[0].trim()) < n;
    const blank = row.findIndex((text) => !text.trim());
    if (blank >= 0) return [{ kind: "missing", place: ["customer", "knows", n, blank] }];
    return isRepeated ? [{ kind: "repeated", place: ["customer", "knows", n, 0] }] : [];
  });

const OWN_WORDS = ["missing", "repeated", "all_optional", "string_too_long", "too_long"];

/** A fault as `{place, text}`, where `place` is a box's or a list's; null if the form has neither. */
export function placed({ kind, place = [] }) {
  if (!OWN_WORDS.includes(kind) || !["questions", "customer", "compliance"].includes(place[0])) return null;
  const text = t(`editor.fault.${kind}`);
  if (kind === "all_optional") return { place: [...place, "checkpoints"], text };
  // A list of lines has one box for all its items.
  const list = place.findIndex((key) => key === "alternatives" || key === "constraints");
  return { place: list < 0 ? place : place.slice(0, list + 1), text };
}

export function mark({ place, text }) {
  document.getElementById(idOf(place))?.setAttribute("aria-invalid", String(Boolean(text)));
  document.getElementById(`${idOf(place)}-fault`)?.replaceChildren(text);
}
