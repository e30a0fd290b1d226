// The page's words, and its numbers, in the reader's language.

const [STRINGS, started] = await Promise.all(["strings.json", "api/status"].map(async (url) => (await fetch(url)).json()));
const LANGUAGES = Object.keys(STRINGS);
const KEPT_AS = "callgauge.view.language";

export const isRaw = started.raw;

function kept() {
  try { return localStorage.getItem(KEPT_AS); } catch { return null; }
}

export let language = [kept(), started.language, navigator.language.split("-")[0], "en"].find((code) => LANGUAGES.includes(code));

const next = () => LANGUAGES[(LANGUAGES.indexOf(language) + 1) % LANGUAGES.length];
export const nextLanguage = () => ({ code: next(), name: STRINGS[next()].language_name });

export function switchLanguage() {
  language = next();
  try { localStorage.setItem(KEPT_AS, language); } catch { /* It then lasts as long as the tab. */ }
}

/** The string at `key`, filled in. Where `n` is 1, `KEY_one` is used if there is one. */
export function t(key, values = {}) {
  const strings = STRINGS[language];
  const text = (values.n === 1 && strings[`${key}_one`]) || strings[key] || key.slice(key.indexOf(".") + 1);
  return text.replace(/\{(\w+)\}/g, (_, name) => values[name]?.toLocaleString(language) ?? "");
}

export const count = (n) => n.toLocaleString(language);

/** A figure in its unit: "ms", "percent" or "number". A share reads 0% or 100% only if it is that. */
export function figure(value, unit, signDisplay = "auto") {
  if (value == null) return t("not_measured");
  const written = (number, most, least = 0) =>
    number.toLocaleString(language, { maximumFractionDigits: most, minimumFractionDigits: least, signDisplay });
  if (unit === "ms") return t("seconds", { value: written(value / 1000, 2, 2) });
  if (unit !== "percent") return written(value, 2);
  const nearest = Math.min(Math.abs(value), 1 - Math.abs(value));
  const places = nearest <= 0 || (value >= 0.1 && value <= 0.99) ? 0 : Math.max(1, Math.ceil(-Math.log10(nearest)) - 2);
  return signDisplay === "auto" ? `${written(100 * value, places)}%` : t("points", { value: written(100 * value, 1) });
}

export const range = (ends, unit, sign) =>
  ends ? t("range", { low: figure(ends[0], unit, sign), high: figure(ends[1], unit, sign) }) : "";

export function clock(seconds) {
  const whole = Math.floor(Math.max(seconds, 0)), two = (n) => String(n).padStart(2, "0");
  const minutes = Math.floor(whole / 60);
  return `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes % 60)}`}:${two(whole % 60)}`;
}
