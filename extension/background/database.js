/** The background's IndexedDB, which outlives the worker and which content scripts cannot reach. */

/**
 * `waiting` and `bodies` are the two halves of the queue; `seen` holds the time of the last visit to each address.
 * @typedef {{waiting: IDBObjectStore, bodies: IDBObjectStore, seen: IDBObjectStore}} Stores
 */

/** @type {Promise<IDBDatabase> | undefined} */
let opened;

/**
 * Run `work` in one transaction, and give its result once that is committed.
 * @template Result
 * @param {IDBTransactionMode} mode
 * @param {(stores: Stores) => Result | Promise<Result>} work may await only `result`
 * @returns {Promise<Result>}
 */
export async function transact(mode, work) {
  opened ??= open();
  const transaction = (await opened).transaction(["waiting", "bodies", "seen"], mode);
  const committed = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const stores = {
    waiting: transaction.objectStore("waiting"),
    bodies: transaction.objectStore("bodies"),
    seen: transaction.objectStore("seen"),
  };
  const [value] = await Promise.all([work(stores), committed]);
  return value;
}

/**
 * @template Value
 * @param {IDBRequest<Value>} request
 * @returns {Promise<Value>}
 */
export function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

function open() {
  const request = indexedDB.open("pagegrove", 1);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("waiting", { keyPath: "key", autoIncrement: true });
    request.result.createObjectStore("bodies");
    request.result.createObjectStore("seen");
  };
  return result(request);
}
