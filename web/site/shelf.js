// IndexedDB, as text by key. src/site/store.rs gives the keys their meaning and their version.

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function result(request) {
  return new Promise((resolve, reject) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror: () => reject(request.error) }));
}

/** @returns {Promise<{ items: Record<string, string>, write: (changes: string[]) => Promise<unknown> }>} */
export async function openShelf() {
  const opening = indexedDB.open("tengen");
  opening.onupgradeneeded = () => opening.result.createObjectStore("items");
  const database = await result(opening);
  const stored = database.transaction("items").objectStore("items");
  const [keys, values] = await Promise.all([result(stored.getAllKeys()), result(stored.getAll())]);
  return {
    items: Object.fromEntries(keys.map((key, place) => [key, values[place]])),
    /** Each change is a key, a space and a value, or a key alone to delete. All are made, or none. */
    write(changes) {
      const transaction = database.transaction("items", "readwrite");
      for (const change of changes) {
        const [items, space] = [transaction.objectStore("items"), change.indexOf(" ")];
        if (space < 0) items.delete(change);
        else items.put(change.slice(space + 1), change.slice(0, space));
      }
      return new Promise((resolve, reject) => Object.assign(transaction, { oncomplete: resolve, onabort: () => reject(transaction.error) }));
    },
  };
}
