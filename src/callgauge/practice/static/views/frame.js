// What every screen has: the way to the others, the line on privacy, and notes on the server.

import { button, h, slot } from "../dom.js";
import { isStored } from "../history.js";
import { server } from "../server.js";
import { choose, settings } from "../settings.js";
import { language, nextLanguage, t } from "../wording.js";

const PAGES = { home: "#/", progress: "#/progress", trainer: "#/trainer" };
const NEXT_THEME = { auto: "dark", dark: "light", light: "auto" };

function masthead(current) {
  const other = nextLanguage();
  return [
    h("a.brand", { href: PAGES.home }, h("img", { src: "icon.svg", alt: "", width: 22, height: 22 }), "callgauge"),
    h("nav", { "aria-label": t("nav") }, Object.entries(PAGES).map(([name, href]) =>
      h("a", { href, "aria-current": name === current && "page" }, t(`nav.${name}`)))),
    h("div.switches", {},
      button(t(`theme.${settings.theme}`), () => choose({ theme: NEXT_THEME[settings.theme] }), { id: "theme", class: "quiet" }),
      button(other.name, () => choose({ language: other.code }), { id: "language", class: "quiet", lang: other.code })),
  ];
}

function privacy({ endpoints }) {
  const line = endpoints.length ? t("privacy.endpoint", { endpoints: endpoints.join(", ") }) : t("privacy");
  return window.isSecureContext ? line : `${line} ${t("privacy.unencrypted")}`;
}

function serviceNote([name, { state }]) {
  const [kind] = name.split("_");
  // Only those who ask for the voice or the recogniser are told that there is none.
  if (state === "failed" && ["judge", "listener"].includes(kind)) return h("p.notice.bad", {}, t(`${kind}.failed`));
  return state === "loading" && h("p.notice.loading", {}, h("progress", { "aria-hidden": "true" }), t(`${kind}.loading`));
}

export function frame() {
  const [header, line, notes] = [slot("header"), slot("p.privacy"), slot("div.notes", { role: "status" })];
  function update(current) {
    const { online, status } = server;
    Object.assign(document.documentElement, { lang: language(), className: settings.theme });
    header.show([current, language(), settings.theme], () => masthead(current));
    line.show(privacy(status), () => privacy(status));
    notes.show([online, status.services, isStored(), language()], () => [
      !isStored() && h("p.notice.bad", {}, t("error.storage")),
      online ? Object.entries(status.services).map(serviceNote) : h("p.notice", {}, t("offline")),
    ]);
  }
  return { header, about: [line, notes], update };
}
