// One whole call, in which each finding can be heard and marked right or wrong.

import { changed, go, link, note } from "../address.js";
import { announce, button, checkbox, h, select, slot } from "../dom.js";
import { chip, notice, withTag } from "../parts.js";
import { Player } from "../player.js";
import { ask } from "../server.js";
import { transcript } from "../transcript.js";
import { clock, figure, t } from "../wording.js";
import { nameOf, skipped } from "./review.js";

const KEYS = { "J K": "step", Space: "play", "← →": "seek", R: "right", W: "wrong", U: "undo", M: "missed", N: "note", "+ −": "zoom", F: "speed", "[ ]": "call", S: "skip" };
const SEEK_S = 5;

export async function call(query, signal) {
  const where = { run: query.get("run"), call: query.get("call") };
  const list = new URLSearchParams(query.get("list") ?? "");
  const [found, near] = await Promise.all([
    ask("call", where),
    query.has("queue") ? {} : ask("neighbours", changed(list, { of_run: where.run, of_call: where.call })).catch(() => ({})),
  ]);
  return signal.aborted ? [] : new CallPage(found, { ...where, identity: found.identity }, query, list, near, signal).draw();
}

class CallPage {
  constructor(found, where, query, list, near, signal) {
    Object.assign(this, { found, where, query, list, near, signal, queue: query.get("queue"), showsAll: query.has("all") });
    // Without one in the address, the finding that the list was filtered by is chosen.
    const asked = found.findings.findIndex(({ facet, value }) => list.getAll(facet).includes(value));
    this.chosen = query.has("at") ? Number(query.get("at")) : asked;
    this.findings = slot("div");
    this.form = h("div", {});
    this.problem = h("div", { role: "alert" });
    this.test = h("div", { role: "status" });
    this.words = transcript(found, (time) => { this.player?.seek(time); this.player?.play(); });
    if (found.duration > 0 && (found.timed || !found.sound.why)) {
      this.player = new Player(found, where, {
        signal, onTime: this.words.follow, onPick: (number) => this.choose(number, false),
        onRest: (time) => signal.aborted || note({ t: time.toFixed(1) }), onZoom: (zoom) => note({ zoom }),
      });
    }
    addEventListener("keydown", (event) => this.pressed(event), { signal });
    document.querySelector("main").addEventListener("shown", () => this.shown(), { once: true, signal });
  }

  /** The findings on show, each with its number. Ordinary replies are left out unless asked for. */
  get listed() {
    return [...this.found.findings.entries()].filter(([number, { facet, mark }]) =>
      this.showsAll || facet !== "event" || mark || number === this.chosen);
  }

  draw() {
    const { found, player } = this;
    const own = new URLSearchParams({ run: found.run });
    this.redraw();
    return [
      this.navigation(),
      h("h1", {}, found.name),
      h("p.row.soft", {}, h("a", { href: link("calls", own) }, found.run),
        h("span", {}, `${found.time.slice(0, 16)} (${t(`time_from.${found.time_from}`)})`),
        found.score != null && h("b", {}, `${t("score")} ${figure(Math.round(found.score))}`),
        found.transfer_s != null && h("span", {}, t("call.transferred", { time: clock(found.transfer_s) })),
        found.details.map((tag) => chip(tag, tag.label, withTag(own, tag))),
        found.testable && [h("span.gap", {}), button(t("call.make_test"), (event) => this.makeTest(event.currentTarget), { id: "make-test" })]),
      this.test,
      found.excluded && notice(t("call.excluded", { why: found.excluded })),
      player?.element, player?.notices,
      !player && found.sound.why !== "none" && notice(t(`sound.${found.sound.why}`)),
      h("div.pair", {},
        h("section.card", {},
          h("div.row", {}, h("h2", {}, t("call.findings")), h("span.gap", {}),
            found.findings.some(({ facet }) => facet === "event") && checkbox("all", t("call.all"), this.showsAll, (isOn) => {
              this.showsAll = isOn;
              note({ all: isOn ? 1 : null });
              this.redraw();
            })),
          this.problem, this.findings,
          found.writable
            ? h("div.row", {}, player && this.keyed("missed", "M", () => this.write("missed")), this.keyed("note", "N", () => this.write("note")))
            : h("p.soft", {}, t("call.read_only")),
          this.form),
        h("section.card", {}, h("h2", {}, t("call.words")), found.lines.length ? this.words : h("p.soft", {}, t("call.no_words")))),
      found.notes.map((text) => h("p.soft", {}, text)),
      h("p.row.soft.keys", {}, Object.entries(KEYS).filter(([, name]) => name !== (this.queue ? "call" : "skip"))
        .map(([keys, name]) => h("span", {}, h("kbd", {}, keys), " ", t(`keys.${name}`)))),
    ];
  }

  async makeTest(pressed) {
    pressed.disabled = true;
    this.test.replaceChildren(notice(t("call.making_test")));
    try {
      const { folder } = await ask("test", {}, this.where);
      const command = h("code", {}, `callgauge replay "${folder}" --agent AGENT`);
      this.test.replaceChildren(notice([t("call.test_made", { folder }), " ", command]));
    } catch (failure) {
      this.test.replaceChildren(notice(t("call.no_test", { why: failure.message }), "bad"));
    }
    pressed.disabled = false;
  }

  keyed(name, key, act, attributes) {
    return button([t(`mark.${name}`), " ", h("kbd", {}, key)], act, { "aria-keyshortcuts": key, ...attributes });
  }

  navigation() {
    const { near, list, query } = this;
    if (this.queue) {
      return h("nav.row", {}, h("a", { href: link("review", list, { facet: null, value: null }) }, `← ${t("review.title")}`), h("span.gap", {}),
        h("span.soft", {}, t("review.left", { n: Number(query.get("left")) })), this.keyed("skip", "S", () => this.skip()));
    }
    return h("nav.row", {}, h("a", { href: link("calls", list, { page: near.page > 1 ? near.page : null }) }, `← ${t("tab.calls")}`), h("span.gap", {}),
      near.total > 1 && h("span.soft", {}, t("call.place", near)),
      ["previous", "next"].map((side) => near[side] && h("a.button", { href: link("call", near[side], { list: String(list) }) }, t(side))));
  }

  async shown() {
    const { player, query } = this, finding = this.found.findings[this.chosen];
    await player?.draw();
    if (this.signal.aborted) return;
    player?.moved(0);
    if (Number(query.get("zoom")) > 0) player?.zoomBy(query.get("zoom") / player.fit);
    this.redraw();
    if (finding) this.choose(this.chosen, Boolean(this.queue));
    if (Number(query.get("t")) > 0 && !this.queue) player?.seek(Number(query.get("t")));
  }

  redraw() {
    const { listed, chosen, found } = this;
    const scrolled = this.findings.querySelector("ol")?.scrollTop;
    this.findings.show([listed, chosen, found.loose], () => [
      !listed.length && h("p.soft", {}, t(found.excluded ? "call.not_measured" : "call.no_findings")),
      h("ol.findings", {},
        listed.map(([number, finding]) => this.row(number, finding)),
        found.unjudged.map(({ label, applies }) => h("li.plain.soft", {}, `${label} — ${t(applies ? "call.unjudged" : "call.not_applicable")}`)),
        found.loose.map((label) => this.looseRow(label))),
    ]);
    this.findings.querySelector("ol").scrollTop = scrolled ?? 0;
    this.player?.mark(listed, chosen);
  }

  row(number, finding) {
    const { start_s, end_s, mark, facet } = finding, isChosen = number === this.chosen;
    const length = ["fault", "event", "timing"].includes(facet) && end_s > start_s && figure(1000 * (end_s - start_s), "ms");
    const verdict = (name, key) =>
      this.keyed(name, key, () => this.mark(name), { id: name, class: name, "aria-pressed": String(mark === name) });
    return h(`li.${finding.bad ? "bad" : "plain"}`, { "aria-current": isChosen && "true" },
      button([
        start_s != null && h("time", {}, clock(start_s)),
        h("span.what", {}, finding.label, " ", length && h("span.soft", {}, length)),
        !finding.sure && h("span.chip.warn", {}, t("call.unsure")),
        mark && h(`span.chip.${mark === "right" ? "good" : "bad"}`, {}, `${mark === "right" ? "✓" : "✗"} ${t(`mark.${mark}`)}`),
      ], () => this.choose(number, true), { id: `finding-${number}`, class: "finding" }),
      (isChosen || facet === "result") && finding.about && h("p.soft", {}, finding.about),
      finding.evidence && h("blockquote", { lang: this.found.language }, finding.evidence),
      isChosen && finding.stages.length > 0 && stages(finding.stages),
      isChosen && this.found.writable && h("div.row", {}, h("span", {}, t("call.is_it_right")), verdict("right", "R"), verdict("wrong", "W")));
  }

  looseRow({ id, mark, label, start_s, text }) {
    const what = mark === "note" ? text : t(mark === "missed" ? "call.missed" : "call.no_longer", { what: label, mark: t(`mark.${mark}`) });
    return h("li.warn.row", {},
      start_s != null && button(clock(start_s), () => this.player?.visit({ start_s }, true), { class: "text" }),
      h("span.what", {}, what, mark === "missed" && text && ` — ${text}`),
      this.found.writable && button(t("mark.remove"), () => this.save({ mark: "removed", id }), { class: "text" }));
  }

  choose(number, isHeard) {
    const finding = this.found.findings[number];
    this.chosen = number;
    note({ at: number, t: null });
    this.redraw();
    const row = this.findings.querySelector("[aria-current]"), list = row.parentElement;
    if (list.contains(document.activeElement)) row.firstChild.focus({ preventScroll: true });
    list.scrollTop = Math.min(Math.max(list.scrollTop, row.offsetTop + row.offsetHeight - list.clientHeight), row.offsetTop);
    this.player?.visit(finding, isHeard);
    if (finding.start_s == null) this.words.point(finding);
    announce(finding.label);
  }

  step(by) {
    const numbers = this.listed.map(([number]) => number);
    const next = by > 0 ? numbers.find((n) => n > this.chosen) : numbers.findLast((n) => n < this.chosen);
    if (next != null) this.choose(next, true);
  }

  /** Store a label, and say whether that was done. Labels go one at a time, in the order given. */
  save(label) {
    this.saving = Promise.resolve(this.saving).then(async () => {
      try {
        Object.assign(this.found, await ask("label", {}, { ...this.where, ...label }));
      } catch (failure) {
        this.problem.replaceChildren(notice(t("call.not_saved", { why: failure.message }), "bad"));
        return false;
      }
      this.problem.replaceChildren();
      if (!this.signal.aborted) this.redraw();
      announce(t("call.saved"));
      return true;
    });
    return this.saving;
  }

  async mark(mark) {
    const finding = this.found.findings[this.chosen];
    if (!finding || !this.found.writable) return;
    const isQueued = this.queue && this.chosen === Number(this.query.get("at"));
    const { facet, value, start_s, turn, repeat } = finding;
    if ((await this.save({ mark, facet, value, start_s, turn, repeat })) && isQueued && !this.signal.aborted) this.onward();
  }

  async undo() {
    await this.saving;
    const { id } = this.found.findings[this.chosen] ?? {};
    if (id) this.save({ mark: "removed", id });
  }

  skip() {
    skipped.add(nameOf({ ...this.where, at: this.query.get("at") }));
    this.onward();
  }

  onward() { go("queue", this.list, { queue: this.queue }); }

  /** Open the form for a missed event or a note, at the playhead. */
  write(mark) {
    if (!this.found.writable || (mark === "missed" && !this.player)) return;
    this.player?.audio.pause();
    const start_s = this.player ? Number(this.player.time.toFixed(2)) : null;
    const close = () => { this.form.replaceChildren(); document.querySelector("main").focus({ preventScroll: true }); };
    const submit = async (event) => {
      event.preventDefault();
      const kind = mark === "missed" && { facet: "fault", value: event.target.kind.value };
      if (await this.save({ mark, start_s, text: event.target.text.value, ...kind })) close();
    };
    this.form.replaceChildren(h("form.controls", { onsubmit: submit, onkeydown: ({ key }) => key === "Escape" && close() },
      mark === "missed" && select("kind", t("call.missed_at", { time: clock(start_s) }),
        this.found.missable.map(({ value, label }) => [value, label]), null, () => {}),
      h("label.field.wide", {}, h("span", {}, t("call.note")),
        h("input", { name: "text", maxlength: 2000, required: mark === "note", pattern: ".*\\S.*", autocomplete: "off" })),
      h("button.main", {}, t("mark.save")), button(t("mark.cancel"), close)));
    this.form.querySelector("select, input").focus();
  }

  pressed(event) {
    const { player, near, list } = this, { target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.composedPath().some((node) => node.tagName === "FORM")) return;
    const visit = (side) => near[side] && go("call", near[side], { list: String(list) });
    // A Korean keyboard gives no Latin letter, so there the key's place counts.
    const key = /^[a-z]$/i.test(event.key) ? `Key${event.key.toUpperCase()}` : event.code;
    const act = {
      KeyJ: () => this.step(1), KeyK: () => this.step(-1),
      KeyR: () => this.mark("right"), KeyW: () => this.mark("wrong"), KeyU: () => this.undo(),
      KeyM: () => this.write("missed"), KeyN: () => this.write("note"),
      KeyS: () => this.queue && this.skip(), KeyF: () => player?.faster(),
      Space: target.matches("summary, input") ? null : () => player?.toggle(),
      ArrowLeft: () => player?.seek(player.time - SEEK_S), ArrowRight: () => player?.seek(player.time + SEEK_S),
      Equal: () => player?.zoomBy(2), Minus: () => player?.zoomBy(0.5),
      BracketLeft: () => visit("previous"), BracketRight: () => visit("next"),
    }[key];
    // A key that is held down must not label a whole queue.
    if (!act || (event.repeat && /^Key[RWS]$/.test(key))) return;
    event.preventDefault();
    act();
  }
}

/** Where the time of a wait went. */
function stages(parts) {
  const longest = Math.max(...parts.map(([, ms]) => ms));
  return h("div", {}, parts.map(([name, ms]) => {
    const row = h("div.count.plain", {}, h("span", {}, name), h("b", {}, figure(ms, "ms")));
    row.style.setProperty("--share", `${(100 * Math.max(ms, 0)) / longest}%`);
    return row;
  }));
}
