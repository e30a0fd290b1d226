// The page's whole state is in its address: "#/PAGE?QUERY".

const NOT_FILTERS = ["sort", "page", "metric", "percentile", "by", "split", "size", "queue", "before", "after"];

export function here() {
  const [, page, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return { page: page || "calls", query: new URLSearchParams(query) };
}

/** A copy of a query with these changes. An empty value removes its name. */
export function changed(query, changes = {}) {
  const copy = new URLSearchParams(query);
  for (const [name, value] of Object.entries(changes)) {
    if (value == null || value === "") copy.delete(name);
    else copy.set(name, value);
  }
  return copy;
}

/** A query with more conditions, each a name and a value. */
export function narrowed(query, ...pairs) {
  const copy = changed(query, { page: null });
  for (const [name, value] of pairs) {
    // Of two dates, the one that leaves less time holds. A day ends after any of its hours.
    const old = copy.get(name) ?? value;
    if (name === "from") copy.set(name, old > value ? old : value);
    else if (name === "to") copy.set(name, `${old}Z` < `${value}Z` ? old : value);
    else if (name === "run") copy.set(name, value);
    else if (!copy.getAll(name).includes(value)) copy.append(name, value);
  }
  return copy;
}

export const without = (query, name, value) =>
  new URLSearchParams([...query].filter((pair) => pair[0] !== "page" && (pair[0] !== name || pair[1] !== value)));

/** The part of a query that says which calls are meant. It goes along from page to page. */
export const filters = (query) => new URLSearchParams([...query].filter(([name]) => !NOT_FILTERS.includes(name)));

export function link(page, query = {}, changes = {}) {
  const text = String(changed(query, changes));
  return `#/${page}${text && "?"}${text}`;
}

export const go = (...place) => { location.hash = link(...place); };

/** Note a change within a page, with no new step in the browser's history. */
export function note(changes) {
  const { page, query } = here();
  history.replaceState(null, "", link(page, query, changes));
}
