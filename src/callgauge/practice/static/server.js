// Requests to the server, and what is known of it.

import { changed } from "./changes.js";

// A saved scenario, a loaded judge or a restarted server shows within this time.
const POLL_MS = 1500;
// A suspended server refuses nothing, and answers nothing. After so long the page says that it is away.
const SILENT_MS = 4000;
// After so long, open requests are given up, to be made again: their connections may be dead.
const DEAD_MS = 30_000;
// What a trainee is told when a route's model fails. Its cause is for trainers, in `server.troubles`.
const MODELS = { grade: "no_judge", "editor/grade": "no_judge", hear: "no_recognizer", say: "no_voice" };

let open = new AbortController();

export const server = { online: null, status: null, scenarios: [], faults: [], troubles: {} };
export const scenarioOf = (id) => server.scenarios.find((scenario) => scenario.id === id);
export const questionOf = (scenario, id) =>
  scenarioOf(scenario)?.questions.find((question) => question.id === id);

/** Why something could not be done. `code` names a string under "error."; `reply` is the server's. */
export class Failure extends Error {
  constructor(code, detail = "", reply = { detail }) {
    super(detail);
    Object.assign(this, { code, reply });
  }
}

const returnListeners = [];
/** Call `listener` whenever the server answers after it had not. */
export const onReturn = (listener) => returnListeners.push(listener);

const catalogueListeners = [];
/** Call `listener` whenever the scenarios have changed, before anything is shown of them. */
export const onCatalogue = (listener) => catalogueListeners.push(listener);

/** Half of an emoji, as a paste can leave, is not text that the server can read. */
export const wellFormed = (text) => text.replace(/\p{Surrogate}/gu, "\ufffd");

function away() {
  server.online = false;
  changed();
}

async function request(route, body, read) {
  const sent = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body, (_, value) => (typeof value === "string" ? wellFormed(value) : value)),
  };
  try {
    const response = await fetch(`api/${route}`, { ...sent, signal: open.signal });
    delete server.troubles[route];
    if (response.ok) return await read(response);
    const { code = "failed", ...reply } = await response.json();
    const model = code === "failed" && MODELS[route];
    if (model) server.troubles[route] = reply;
    if (code === "offline") away();
    throw new Failure(model || code, reply.detail, reply);
  } catch (error) {
    if (error instanceof Failure) throw error;
    away();
    throw new Failure("offline");
  }
}

export const ask = (route, body) => request(route, body, (response) => response.json());
export const askBytes = (route, body) => request(route, body, (response) => response.arrayBuffer());

/** Pass each line of a JSON Lines reply to `take` as it arrives. */
export const askLines = (route, body, take) =>
  request(route, body, async (response) => {
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let read; !(read = await reader.read()).done; ) {
      const lines = (rest + read.value).split("\n");
      rest = lines.pop();
      for (const line of lines) take(JSON.parse(line));
    }
  });

function giveUp() {
  open.abort();
  open = new AbortController();
}

async function askInTime(route) {
  const timers = [setTimeout(away, SILENT_MS), setTimeout(giveUp, DEAD_MS)];
  return ask(route).finally(() => timers.forEach(clearTimeout));
}

export async function poll() {
  const status = await askInTime("status");
  if (status.revision !== server.status?.revision) {
    Object.assign(server, await askInTime("scenarios"));
    for (const listener of catalogueListeners) listener();
  }
  const wasAway = !server.online;
  Object.assign(server, { online: true, status });
  if (wasAway) for (const listener of returnListeners) listener();
  changed();
}

/** Keep `server` up to date. Resolves once the server has first answered. */
export const watchServer = () =>
  new Promise(async (answered) => {
    for (;;) {
      if (!document.hidden || !server.status) await poll().then(answered, () => {});
      await new Promise((wake) => setTimeout(wake, POLL_MS));
    }
  });
