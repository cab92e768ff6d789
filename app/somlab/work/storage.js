// The work in this browser, which all tabs of the site share. work.py says what is in it.

import {NAME, read, resultOf, transact, write} from "./database.js"

// It tells of "stored" (by any tab), "cleared" and "failed". This tab's changes are the `detail`.
export const news = new EventTarget()
export const status = {failure: null}

const otherTabs = new BroadcastChannel(NAME)
otherTabs.onmessage = ({data}) => tell(data)
const unstoredFiles = new Map() // those that the browser had no room for

const tell = (type, detail = {}) => news.dispatchEvent(new CustomEvent(type, {detail}))
const oldestFirst = (records) => records.sort((a, b) => a.made - b.made)
let lastMade = 0

// The time, but never the same twice, so that it also gives an order.
export function now() {
  return (lastMade = Math.max(Date.now(), lastMade + 0.01))
}

export function failed(error) {
  if (status.failure) return
  status.failure = error ?? new Error()
  tell("failed")
}

export async function readWork() {
  const [records, journal] = await transact("readonly", ({parts, journal}) =>
    Promise.all([resultOf(parts.getAll()), resultOf(journal.getAll())]))
  return {parts: Object.fromEntries(oldestFirst(records).map(({key, part}) => [key, part])), journal: oldestFirst(journal)}
}

export async function keptPart(key) {
  return (await read("parts", key).catch(failed))?.part
}

// Only the named `fields` are this tab's news. The others stay as another tab may have left them.
function combined(stored, {part, fields}) {
  if (!stored || !fields) return part
  const changed = Object.fromEntries(fields.map((name) => [name, part.value[name]]))
  return {...part, value: {...part.value, ...stored.value, ...changed}}
}

async function eraseUnlisted(stores, files) {
  if (!files.length) return
  const listed = (await resultOf(stores.parts.getAll())).flatMap(({part}) => part.files)
  const wanted = new Set([...listed, ...(await resultOf(stores.journal.getAllKeys()))])
  for (const id of files) if (!wanted.has(id)) stores.files.delete(id)
}

// Writes the changed parts, and takes the `confirmed` entries out of the journal, as one.
export async function storeParts(changes, confirmed) {
  await transact("readwrite", async (stores) => {
    const released = []
    for (const [key, change] of Object.entries(changes)) {
      const stored = await resultOf(stores.parts.get(key))
      released.push(...(stored?.part.files ?? []))
      if (change.part) stores.parts.put({key, made: stored?.made ?? now(), part: combined(stored?.part, change)}, key)
      else stores.parts.delete(key)
    }
    for (const id of confirmed) {
      if ((await resultOf(stores.journal.get(id)))?.isFile) released.push(id)
      stores.journal.delete(id)
    }
    await eraseUnlisted(stores, released)
  })
  otherTabs.postMessage("stored")
  tell("stored", changes)
}

// `lasting` are the keys of parts that hold nothing of the student's.
export async function clearWork(lasting) {
  await transact("readwrite", async (stores) => {
    const records = await Promise.all(lasting.map((key) => resultOf(stores.parts.get(key))))
    for (const store of Object.values(stores)) store.clear()
    for (const record of records.filter(Boolean)) stores.parts.put(record, record.key)
  })
  otherTabs.postMessage("cleared")
  tell("cleared")
}

// As bytes: a private window in Safari stores no Blob, and a File follows later changes on disk.
export async function keepFile(id, bytes) {
  unstoredFiles.set(id, bytes)
  await write("files", id, bytes).then(() => unstoredFiles.delete(id), failed)
}

export async function keptFile(id) {
  return unstoredFiles.get(id) ?? read("files", id).catch(failed)
}

export const keepTyped = (id, text) => write("typed", id, text).catch(failed)
export const keptTyped = (id) => read("typed", id).catch(failed)
