// IndexedDB, as promises. The store "work" has one document a tab, and "files" what those list.

let opening

function open() {
  return (opening ??= new Promise((resolve, reject) => {
    const request = indexedDB.open("somlab", 1)
    request.onupgradeneeded = () => ["work", "files"].forEach((name) => request.result.createObjectStore(name))
    request.onerror = () => reject(request.error)
    request.onsuccess = () => {
      request.result.onclose = () => (opening = null) // iOS closes it behind a locked screen
      resolve(request.result)
    }
  }))
}

// `use` makes one request of the store. Its result is given once that is on disk.
async function transact(name, mode, use) {
  const transaction = (await open()).transaction(name, mode)
  const request = use(transaction.objectStore(name))
  // At once, in case the page is closing. A read must wait: Chromium fetches a large value later.
  if (mode === "readwrite") transaction.commit?.()
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result)
    transaction.onabort = () => reject(transaction.error)
  })
}

export const read = (name, key) => transact(name, "readonly", (store) => store.get(key))
export const readAll = (name) => transact(name, "readonly", (store) => store.getAll())
export const write = (name, key, value) => transact(name, "readwrite", (store) => store.put(value, key))
export const erase = (name, key) => transact(name, "readwrite", (store) => store.delete(key))
