// The page's words, and its numbers, in the trainee's language.

import { server } from "./server.js";
import { settings } from "./settings.js";

const STRINGS = await (await fetch("strings.json")).json();
const LANGUAGES = Object.keys(STRINGS);

export const language = () =>
  [settings.language, server.status?.language, navigator.language.split("-")[0], "en"]
    .find((code) => LANGUAGES.includes(code));

/** Each language's code, and its name for itself. */
export const languageNames = () => LANGUAGES.map((code) => [code, STRINGS[code].language_name]);

/** The language that the page's switch leads to, and its name for itself. */
export function nextLanguage() {
  const code = LANGUAGES[(LANGUAGES.indexOf(language()) + 1) % LANGUAGES.length];
  return { code, name: STRINGS[code].language_name };
}

/** The string at `key`, filled in. Where `n` is 1, `KEY_one` is used if there is one. */
export function t(key, values = {}, code = language()) {
  const strings = STRINGS[code];
  const text = (values.n === 1 && strings[`${key}_one`]) || strings[key];
  return text.replace(/\{(\w+)\}/g, (_, name) => values[name]?.toLocaleString(code) ?? "");
}

// The fields of a reply that hold callgauge's own words, and never a trainee's.
const TOLD = ["comment", "explanation", "beyond", "cause", "detail", "failure"];

/** A copy of a reply in the page's language, by its `translations` and those of the `others`. */
export function translated(reply, ...others) {
  const known = new Map([reply, ...others].flatMap((one) => Object.entries(one?.translations?.[language()] ?? {})));
  return JSON.parse(JSON.stringify(reply), (key, value) => (TOLD.includes(key) && known.get(value)) || value);
}

/** A `Failure`, as it was thrown or stored, or any other error, in words. */
export const explain = ({ code, reply, message }) =>
  t(`error.${reply ? code : "failed"}`, { detail: message, ...server.status.limits, ...(reply && translated(reply)) });

export const day = (time) =>
  new Date(time).toLocaleDateString(language(), { month: "short", day: "numeric" });

export const moment = (time) =>
  new Date(time).toLocaleString(language(), { dateStyle: "medium", timeStyle: "short" });

export const seconds = (ms) => t("seconds", { value: (ms / 1000).toFixed(1) });
