// The page's words, and its numbers, in the trainee's language.

import { Failure, server } from "./server.js";
import { settings } from "./settings.js";

const STRINGS = await (await fetch("strings.json")).json();
const LANGUAGES = Object.keys(STRINGS);

export const language = () =>
  [settings.language, server.status?.language, navigator.language.split("-")[0], "en"]
    .find((code) => LANGUAGES.includes(code));

/** The language that the page's switch leads to, and its name for itself. */
export function nextLanguage() {
  const code = LANGUAGES[(LANGUAGES.indexOf(language()) + 1) % LANGUAGES.length];
  return { code, name: STRINGS[code].language_name };
}

/** The string at `key`, filled in. Where `n` is 1, `KEY_one` is used if there is one. */
export function t(key, values = {}) {
  const strings = STRINGS[language()];
  const text = (values.n === 1 && strings[`${key}_one`]) || strings[key];
  return text.replace(/\{(\w+)\}/g, (_, name) => values[name]?.toLocaleString(language()) ?? "");
}

export const explain = (failure) =>
  t(`error.${failure instanceof Failure ? failure.code : "failed"}`, {
    detail: failure.message, ...server.status.limits,
  });

export const day = (time) =>
  new Date(time).toLocaleDateString(language(), { month: "short", day: "numeric" });

export const moment = (time) =>
  new Date(time).toLocaleString(language(), { dateStyle: "medium", timeStyle: "short" });

export const seconds = (ms) => t("seconds", { value: (ms / 1000).toFixed(1) });
