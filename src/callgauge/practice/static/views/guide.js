// A question's part of the answer guide.

import { h } from "../dom.js";
import { t } from "../wording.js";

const build = (part) => (Array.isArray(part) ? h(part[0], {}, part.slice(1).map(build)) : part);
const squeezed = (text) => text.replace(/\s/g, "");

export function guide(id, question, lang) {
  if (!question) return null;
  const { guide: written, hints, example } = question;
  const blocks = written.map(build);
  // A guide file holds the hints and the example itself.
  const isOwn = (text) => !squeezed(h("div", {}, blocks).textContent).includes(squeezed(text));
  const own = hints.filter(isOwn);
  const parts = [
    ...blocks,
    own.length > 0 && h("ul", {}, own.map((hint) => h("li", {}, hint))),
    isOwn(example) && h("blockquote", {}, example),
  ];
  return parts.some(Boolean) &&
    h("details", { id }, h("summary", { id: `${id}-summary` }, t("guide")), h("div.guide", { lang }, parts));
}
