// IndexedDB, with promises.

export const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

/** A database with one store, whose records go by their `id`. */
export async function openDatabase(name, version, store) {
  const opening = indexedDB.open(name, version);
  opening.onupgradeneeded = () => opening.result.createObjectStore(store, { keyPath: "id" });
  return settled(opening);
}
