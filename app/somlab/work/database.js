// IndexedDB, as promises. Each site has a database of its own, since sites may share an origin.

export const NAME = `somlab ${new URL(".", location.href).pathname}`
const FORMAT = 2
const STORES = ["parts", "journal", "typed", "files"]

let opening

export function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result)
    request.onerror = () => reject(request.error)
  })
}

async function open() {
  const request = indexedDB.open(NAME, FORMAT)
  request.onupgradeneeded = () => STORES.forEach((name) => request.result.createObjectStore(name))
  const database = await resultOf(request)
  database.onclose = () => (opening = null) // iOS closes it behind a locked screen
  database.onversionchange = () => database.close() // a later release wants to change it
  return database
}

// `use` gets the stores by name, and may await only their requests. All of it happens or none, and
// its result is given once that is on disk.
export async function transact(mode, use) {
  const transaction = (await (opening ??= open())).transaction(STORES, mode)
  const stores = Object.fromEntries(STORES.map((name) => [name, transaction.objectStore(name)]))
  return new Promise((resolve, reject) => {
    const result = Promise.resolve(stores).then(use)
    transaction.oncomplete = () => resolve(result)
    transaction.onabort = () => reject(transaction.error)
    result.catch((error) => {
      reject(error)
      if (!transaction.error) transaction.abort()
    })
  })
}

export const read = (name, key) => transact("readonly", (stores) => resultOf(stores[name].get(key)))

// It commits at once, in case the page is closing. A read must not: Chromium fetches a large value later.
export function write(name, key, value) {
  return transact("readwrite", (stores) => {
    stores[name].put(value, key)
    stores[name].transaction.commit()
  })
}
