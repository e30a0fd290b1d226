"use strict";

// Playing from a mark starts this much before it, so that its cause is heard.
const LEAD_IN_S = 1.5;
const KEY_STEPS_S = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };
// Decoders differ by less than this on the length of one file.
const SAME_LENGTH_S = 0.25;
const addresses = new Map();

// A simple web server sends only whole files, and a browser cannot seek in those. Such a file is
// played from memory. The cache is passed by, as it would answer for a part in the server's stead.
function seekable(url) {
  async function ask() {
    const response = await fetch(url, { headers: { Range: "bytes=0-0" }, cache: "no-store" });
    return response.status === 200 ? URL.createObjectURL(await response.blob()) : url;
  }
  if (!addresses.has(url)) addresses.set(url, ask().catch(() => url));
  return addresses.get(url);
}

function clock(seconds) {
  const whole = Math.floor(seconds);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const two = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}

function wire(player) {
  const [start, end] = ["start", "end"].map((key) => Number(player.dataset[key]));
  const [audio, button, slider, time] = ["audio", ".play", "input", "time"].map((selector) =>
    player.querySelector(selector),
  );
  const lines = player.querySelectorAll("[data-from]");
  const clip = audio.getAttribute("src");
  let source = clip;
  let position = start;
  let shift = Number(player.dataset.shift);

  // The clip of a call without words is blurred, so its own file is played where it can be reached.
  // A file of another length is another call, which lies where this one did.
  function preferOriginal() {
    const trial = new Audio();
    trial.preload = "metadata";
    trial.addEventListener("loadedmetadata", () => {
      const same = Math.abs(trial.duration - player.dataset.originalLength) < SAME_LENGTH_S;
      if (same && audio.paused) use(player.dataset.original, player.dataset.originalShift);
    });
    trial.src = player.dataset.original;
  }

  function use(url, shiftS) {
    player.classList.toggle("original", url !== clip);
    shift = Number(shiftS);
    audio.src = source = url;
  }

  function show(at) {
    position = Math.min(Math.max(at, start), end);
    if (!slider) return;
    player.classList.add("started");
    slider.value = position;
    slider.setAttribute("aria-valuetext", (time.textContent = clock(position)));
    for (const line of lines) {
      line.classList.toggle("now", line.dataset.from <= position && position < line.dataset.to);
    }
  }

  function seek(at) {
    show(at);
    audio.currentTime = position + shift;
  }

  async function play(at) {
    show(at);
    if (location.protocol.startsWith("http")) {
      const asked = source;
      const address = await seekable(asked);
      if (asked !== source) return play(position);
      if (address !== audio.getAttribute("src")) audio.src = address;
    }
    for (const other of document.querySelectorAll("audio")) if (other !== audio) other.pause();
    seek(position);
    // A missing file is reported by the error event; a pause that comes first is no fault.
    audio.play().catch(() => {});
  }

  function toggle() {
    if (audio.paused) play(position < end ? position : start);
    else audio.pause();
  }

  function follow() {
    if (audio.paused) return;
    show(audio.currentTime - shift);
    if (position >= end) audio.pause();
  }

  function animate() {
    follow();
    if (!audio.paused) requestAnimationFrame(animate);
  }

  audio.addEventListener("play", () => {
    button.setAttribute("aria-pressed", "true");
    animate();
  });
  audio.addEventListener("pause", () => button.setAttribute("aria-pressed", "false"));
  // A tab in the background gets no animation frames, yet must stop at the end.
  audio.addEventListener("timeupdate", follow);
  audio.addEventListener("ended", () => show(end));
  audio.addEventListener("error", () => {
    if (player.classList.contains("original")) use(clip, player.dataset.shift);
    else disable(player);
  });
  if (player.dataset.original) preferOriginal();
  button.addEventListener("click", toggle);
  slider?.addEventListener("input", () => seek(slider.valueAsNumber));
  slider?.addEventListener("keydown", (event) => {
    if (event.key === " " || event.key === "Enter") toggle();
    else if (event.key in KEY_STEPS_S) seek(position + KEY_STEPS_S[event.key]);
    else return;
    event.preventDefault();
  });
  for (const mark of player.querySelectorAll("[data-seek]")) {
    mark.addEventListener("click", () => play(mark.dataset.seek - LEAD_IN_S));
  }
}

function disable(player) {
  player.classList.add("missing");
  player.querySelector("audio").pause();
  for (const control of player.querySelectorAll("button, input")) control.disabled = true;
  document.getElementById("missing-audio")?.removeAttribute("hidden");
}

const players = document.querySelectorAll(".player[data-start]");
players.forEach(wire);

// Opening one file tells at once whether the page's own audio folder came along with it.
if (players.length) players[0].querySelector("audio").preload = "metadata";
