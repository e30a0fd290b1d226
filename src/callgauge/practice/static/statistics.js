// What the history shows.

import { answered } from "./grading.js";
import { questionOf } from "./server.js";

// A point is judged by this many of its latest chances, so that one since mastered drops out.
const RECENT_CHANCES = 5;

/** For a reviewed conversation whose score leaves some of its questions out: `{n, of}`. Else null. */
export function partial({ turns, drill, review }) {
  if (review?.score == null) return null;
  const count = (some) => new Set(some.map(({ cue }) => cue.question)).size;
  const n = count(answered({ turns }).filter(({ grade }) => grade?.score != null));
  const of = drill?.length ?? count(answered({ turns })) + (review.not_asked?.length ?? 0);
  return n < of ? { n, of } : null;
}

/** The whole conversations that have a score. A drill holds only the hardest questions. */
export const scored = (conversations) =>
  conversations.filter((one) => one.ended && !one.drill && one.review?.score != null && !partial(one));

/**
 * The required points that were missed when their question was first asked, the worst first. One
 * that its scenario no longer has, or no longer requires, is left out.
 */
export function mostMissed(conversations) {
  const points = new Map();
  for (const { scenario, language, turns } of conversations) {
    for (const { cue, grade } of answered({ turns }).filter((turn) => turn.cue.kind === "question")) {
      for (const { id, hit } of grade?.checkpoints.filter((point) => point.required) ?? []) {
        const now = questionOf(scenario, cue.question)?.checkpoints.find((point) => point.id === id);
        if (!now || now.required === false) continue;
        const key = JSON.stringify([scenario, cue.question, id]);
        const hits = [...(points.get(key)?.hits ?? []), hit].slice(-RECENT_CHANCES);
        points.set(key, { scenario, language, question: cue.question, label: now.label, hits });
      }
    }
  }
  return [...points.values()]
    .map(({ hits, ...point }) => ({ ...point, missed: hits.filter((hit) => !hit).length, of: hits.length }))
    .filter((point) => point.missed > 0)
    .sort((a, b) => b.missed - a.missed || a.of - b.of);
}

/** The median of some numbers; null where there are none. */
export function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return sorted.length ? (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2 : null;
}
