// The trainee's conversations: in memory, and in this browser's IndexedDB and nowhere else.
// `archive.js` gives the shape of one.

import { changed } from "./changes.js";
import { openDatabase, settled } from "./database.js";
import { dropDrafts } from "./settings.js";
import { dropRecordings } from "./voice/recordings.js";

export const FORMAT_VERSION = 1;
const STORE = "conversations";

const conversations = new Map();
const otherTabs = new BroadcastChannel("callgauge");
// The ids of the conversations whose last change the browser refused.
const unstored = new Set();
let database;

/** Whether all that the page holds would outlast it. */
export const isStored = () => Boolean(database) && unstored.size === 0;

export async function openHistory() {
  try {
    database = await openDatabase("callgauge", FORMAT_VERSION, STORE);
    const stored = await settled(database.transaction(STORE).objectStore(STORE).getAll());
    for (const conversation of stored) conversations.set(conversation.id, conversation);
  } catch {
    database = null;
  }
}

const answers = ({ turns }) =>
  turns.flatMap((turn, index) =>
    [turn, ...turn.retries].filter(({ answer }) => answer != null).map(({ answer }) => `${index} ${answer}`));

/** Whether one copy of a conversation has every answer that another has. All else can be redone. */
export function covers(copy, other) {
  const held = new Set(answers(copy));
  return answers(other).every((answer) => held.has(answer));
}

function hold(id, conversation) {
  if (conversation) conversations.set(id, conversation);
  else conversations.delete(id);
  changed();
}

otherTabs.onmessage = ({ data: { id, conversation } }) => {
  const mine = find(id);
  // The other tab stored a grade or a line before it had heard of this one's answer.
  if (mine && conversation && !covers(conversation, mine) && covers(mine, conversation)) put(mine);
  else hold(id, conversation);
};

async function write(id) {
  try {
    const transaction = database.transaction(STORE, "readwrite");
    if (find(id)) transaction.objectStore(STORE).put(find(id));
    else transaction.objectStore(STORE).delete(id);
    transaction.commit();
    await settled(transaction);
    unstored.delete(id);
  } catch {
    unstored.add(id);
  }
}

async function store(id, conversation) {
  hold(id, conversation);
  otherTabs.postMessage({ id, conversation });
  await write(id);
  // There may now be room for what was refused.
  if (!unstored.has(id)) await Promise.all([...unstored].map(write));
  changed();
}

/** Every conversation, the oldest first. */
export const all = () => [...conversations.values()].sort((a, b) => a.started - b.started);
export const find = (id) => conversations.get(id);
export const put = (conversation) => store(conversation.id, conversation);

/** Change a conversation as it now stands. One that has been deleted stays deleted. */
export async function update(id, change) {
  const conversation = find(id);
  if (!conversation) return;
  change(conversation);
  conversation.updated = Date.now();
  await put(conversation);
}

export function remove(id) {
  dropDrafts(id);
  dropRecordings(id);
  return store(id, null);
}
