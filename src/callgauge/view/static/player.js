// A call's two waveforms, with its findings on them, and its sound.

import { button, h } from "./dom.js";
import { notice } from "./parts.js";
import { url } from "./server.js";
import Timeline from "./vendor/timeline.esm.js";
import WaveSurfer from "./vendor/wavesurfer.esm.js";
import { clock, isRaw, t } from "./wording.js";

const SIDES = ["customer", "agent"];
const SPEEDS = [1, 1.5, 2];
const NOTCHES_S = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200];
// Pixels a second: the most that zooming gives, and the least at which a finding can be made out.
const CLOSEST = 400, READABLE = 4;
// A finding is played from this long before it, and until this long after, in seconds.
const BEFORE_S = 2.5, AFTER_S = 2;

/** When each side speaks, as blocks. They stand in for the waveforms until those have come. */
function blocks(call) {
  return SIDES.map((side) => {
    const levels = new Float32Array(Math.ceil(call.duration * 20) || 1);
    for (const [start, end] of call.speech?.[side] ?? []) levels.fill(0.4, Math.max(start, 0) * 20, end * 20);
    return levels;
  });
}

export class Player {
  /**
   * `where` names the call. `onTime(seconds)` follows the playhead, and `onRest(seconds)` is told where it stops.
   * `onPick(number)` is a click on a finding; `onZoom` is given the pixels a second, or null for the whole call.
   */
  constructor(call, where, { onTime, onPick, onRest, onZoom, signal }) {
    Object.assign(this, { call, where, onTime, onPick, onRest, onZoom, signal, time: 0, zoom: 0, canPlay: !call.sound.why });
    this.audio = h("audio", { preload: "metadata", src: this.canPlay && url("sound", where) });
    this.waves = h("div.waves", {});
    this.clock = h("span.clock", {});
    this.problem = h("div", { role: "alert" });
    this.playButton = button(t("call.play"), () => this.toggle(), { id: "play", class: "main", disabled: !this.canPlay });
    this.speedButton = button("1×", () => this.faster(), { title: t("keys.speed"), disabled: !this.canPlay });
    this.element = h("section.card.player", {},
      h("div.tracks", {}, SIDES.map((side) => h(`span.side.${side}`, {}, t(`side.${side}`))), this.waves),
      h("div.row", {}, this.playButton, this.clock, h("span.gap", {}), this.speedButton,
        button("−", () => this.zoomBy(0.5), { "aria-label": t("call.zoom_out") }),
        button("+", () => this.zoomBy(2), { "aria-label": t("call.zoom_in") })),
      this.problem, this.audio);
    signal.addEventListener("abort", () => {
      this.surfer?.destroy();
      this.audio.removeAttribute("src");
      this.audio.load();
    });
  }

  /** What the listener should know of the sound. */
  get notices() {
    const { why, blurred, silenced } = this.call.sound;
    if (why) return notice(t(`sound.${why}`), why === "none" ? "plain" : "warn");
    if (isRaw) return notice(t("sound.raw"));
    if (blurred === "all") return notice(t("sound.all_blurred"));
    return h("p.soft", {}, silenced.length > 0 && t("sound.silenced"), " ", blurred && t("sound.blurred"));
  }

  /** Draw it, once it is on the page. */
  async draw() {
    const { call, audio } = this;
    const style = getComputedStyle(this.element), colour = (name) => style.getPropertyValue(`--${name}`);
    const height = matchMedia("(min-width: 60rem)").matches ? 60 : 40;
    const surfer = (this.surfer = WaveSurfer.create({
      container: this.waves, media: audio, peaks: blocks(call), duration: call.duration, height,
      splitChannels: SIDES.map((side) => ({ waveColor: colour(side), progressColor: colour(side) })),
      cursorColor: colour("ink"), cursorWidth: 2, barMinHeight: 1,
    }));
    surfer.on("timeupdate", (time) => audio.readyState && this.moved(time));
    surfer.on("interaction", (time) => this.seek(time));
    surfer.on("play", () => { this.playButton.textContent = t("call.pause"); });
    surfer.on("pause", () => { this.playButton.textContent = t("call.play"); this.onRest(this.time); });
    audio.addEventListener("error", () => this.problem.replaceChildren(notice(t("sound.unreadable"))), { signal: this.signal });
    this.bands = surfer.getWrapper().appendChild(h("div", {}));
    await new Promise((ready) => surfer.once("ready", ready));
    this.isDrawn = true;
    this.drawClock();
    if (this.canPlay) this.drawPeaks().catch(() => {});
  }

  get fit() { return this.waves.clientWidth / this.call.duration; }

  /** Draw the clock under the waveforms, with notches far enough apart to be read at this zoom. */
  drawClock() {
    const apart = NOTCHES_S.find((seconds) => seconds * (this.zoom || this.fit) >= 60) ?? NOTCHES_S.at(-1);
    this.timeline?.destroy();
    this.timeline = this.surfer.registerPlugin(Timeline.create({
      height: 18, formatTimeCallback: clock, style: { fontSize: "11px" }, secondaryLabelOpacity: 1,
      timeInterval: apart, primaryLabelInterval: apart, secondaryLabelInterval: apart,
    }));
  }

  async drawPeaks() {
    const reply = await fetch(url("peaks", this.where), { signal: this.signal });
    if (!reply.ok) return;
    const levels = Float32Array.from(new Uint8Array(await reply.arrayBuffer()), (level) => level / 255);
    const half = levels.length / 2, scroll = this.surfer.getScroll();
    this.surfer.setOptions({ peaks: [levels.subarray(0, half), levels.subarray(half)], duration: this.call.duration });
    this.surfer.getRenderer().render(this.surfer.getDecodedData());
    this.surfer.setScroll(scroll);
    this.waves.dataset.peaks = half;
  }

  /** Shade the findings, given as pairs of a number and a finding; `chosen` is outlined. */
  mark(numbered, chosen) {
    if (!this.isDrawn) return;
    const share = (seconds) => `${(100 * seconds) / this.call.duration}%`;
    // They lie in the waveform's own element, so they zoom and scroll with it, and are styled as its parts.
    const band = (start, end, part, title, onclick) => {
      const element = h("div", { part: `band ${part}`, title, onclick });
      Object.assign(element.style, { left: share(start), width: share(end - start) });
      return element;
    };
    const pick = (number) => (event) => {
      if (number === chosen) return; // A second click moves the playhead.
      event.stopPropagation();
      this.onPick(number);
    };
    this.bands.replaceChildren(
      ...(this.call.sound.silenced ?? []).map(([start, end]) =>
        band(start, Math.min(end, this.call.duration), "silenced", t("sound.silenced"), null)),
      ...numbered.filter(([, each]) => each.start_s != null).map(([number, { start_s, end_s, label, bad }]) =>
        band(start_s, end_s ?? start_s, `${bad ? "bad" : "plain"} ${number === chosen ? "chosen" : ""}`, label, pick(number))));
  }

  moved(time) {
    this.time = time;
    this.clock.textContent = `${clock(time)} / ${clock(this.call.duration)}`;
    if (time >= this.until) this.audio.pause();
    this.onTime(time);
  }

  seek(time) {
    time = Math.min(Math.max(time, 0), this.call.duration);
    this.until = undefined;
    this.surfer.setTime(time);
    this.moved(time);
    this.onRest(time);
  }

  play() {
    // A browser may refuse to play until the page has been touched.
    if (this.canPlay) this.audio.play().catch(() => {});
  }

  toggle() {
    this.until = undefined;
    if (this.audio.paused) this.play();
    else this.audio.pause();
  }

  /** Go to a finding and, if it is to be heard, play it with what lies around it. */
  visit({ start_s, end_s }, isHeard) {
    if (start_s == null) return;
    this.seek(start_s - BEFORE_S);
    if (!this.zoom && this.fit < READABLE) this.zoomBy((2 * READABLE) / this.fit);
    // A test's fault is timed by the start of its turn, so that is played on.
    if (end_s > start_s) this.until = end_s + AFTER_S;
    if (isHeard) this.play();
  }

  faster() {
    this.audio.playbackRate = SPEEDS[(SPEEDS.indexOf(this.audio.playbackRate) + 1) % SPEEDS.length];
    this.speedButton.textContent = `${this.audio.playbackRate}×`;
  }

  zoomBy(factor) {
    if (!this.isDrawn) return;
    this.zoom = Math.max(Math.min((this.zoom || this.fit) * factor, CLOSEST), this.fit);
    this.surfer.zoom(this.zoom > this.fit ? this.zoom : 0);
    this.drawClock();
    this.onZoom(this.zoom > this.fit ? Math.ceil(this.zoom) : null);
    this.surfer.setScrollTime(this.time - this.waves.clientWidth / this.zoom / 2);
  }
}
