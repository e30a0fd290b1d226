// Asking the server.

import { changed } from "./address.js";
import { language, t } from "./wording.js";

export class Failure extends Error {
  constructor({ code, detail }) {
    super(t(`error.${code}`, { detail }));
    this.code = code;
  }
}

export const url = (name, query = {}) => `api/${name}?${changed(query, { language })}`;

/** A route's reply; with a `body`, it is posted. */
export async function ask(name, query, body) {
  const sent = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const reply = await fetch(url(name, query), sent).catch(() => { throw new Failure({ code: "offline" }); });
  if (!reply.ok) throw new Failure(await reply.json().catch(() => ({ code: "failed", detail: reply.status })));
  return reply.json();
}
