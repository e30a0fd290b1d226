// Recordings that are not yet written down. Each stays in this browser only until it is.

import { openDatabase, settled } from "../database.js";

const STORE = "recordings";
let opened;

// Where a browser refuses storage, a recording lasts as long as its box. The page says so.
async function inStore(request) {
  try {
    const database = await (opened ??= openDatabase("callgauge-recordings", 1, STORE));
    return await settled(request(database.transaction(STORE, "readwrite").objectStore(STORE)));
  } catch {
    return null;
  }
}

/** `id` is a conversation's id and a place in that conversation, as a draft has. */
export const keepRecording = (id, recording) => inStore((store) => store.put({ id, recording }));
export const keptRecording = async (id) => (await inStore((store) => store.get(id)))?.recording;
export const dropRecording = (id) => inStore((store) => store.delete(id));

// An array sorts after every number and string.
export const dropRecordings = (conversation) =>
  inStore((store) => store.delete(IDBKeyRange.bound([conversation], [conversation, []])));
