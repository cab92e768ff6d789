// The browser's side of work.py. It keeps Python's copy of the parts in step with the stored ones.

import {listen, send, sendFile} from "../runtime/messaging/script.js"
import {unmergedDocuments} from "./format_1.js"
import {failed, keepFile, keptFile, news, readWork, storeParts} from "./storage.js"

let announce
export const loaded = new Promise((resolve) => (announce = resolve))

const known = new Map() // each part that Python has, as JSON
const unstored = new Set() // the keys of those that the browser failed to store
let journal = [] // the ids of the entries that Python may still catch up on
let heard = 0 // the number of Python's last "store"
let isCleared = false

// One at a time, so that a read never sees half of what Python has asked to store.
let queue = Promise.resolve()
const inTurn = (task) => (queue = queue.catch(() => {}).then(task))

const sendJson = (model, action, value) => sendFile(model, action, "", new Blob([JSON.stringify(value)]))

async function read() {
  const documents = await unmergedDocuments().catch(failed)
  const work = (await readWork().catch(failed)) ?? {parts: {}, journal: []}
  for (const [key, part] of Object.entries(work.parts)) known.set(key, JSON.stringify(part))
  journal = work.journal.map(({id}) => id)
  return {...work, documents: documents ?? []}
}

async function open(model) {
  const work = await inTurn(read)
  announce({isServed: model.shared})
  await sendJson(model, "open", work).catch(() => {
    throw new Error("Your work could not be opened, but it is still kept. Reload the page to try again.")
  })
  const follow = followOtherTabs(model)
  news.addEventListener("stored", follow)
  addEventListener("visibilitychange", follow) // a sleeping tab may have missed the news
  follow()
}

async function store({changes, confirmed, number}) {
  if (isCleared) return
  heard = number
  for (const [key, change] of Object.entries(changes)) {
    if (unstored.delete(key)) change.fields = null
    if (change.part) known.set(key, JSON.stringify(change.part))
    else known.delete(key)
  }
  journal = journal.filter((id) => !confirmed.includes(id))
  await storeParts(changes, confirmed).catch((error) => {
    Object.keys(changes).forEach((key) => unstored.add(key))
    failed(error)
  })
}

async function differences() {
  const work = await readWork()
  const parts = {}
  for (const key of new Set([...Object.keys(work.parts), ...known.keys()])) {
    const json = JSON.stringify(work.parts[key])
    if (json === known.get(key) || unstored.has(key)) continue
    parts[key] = work.parts[key] ?? null
    known.set(key, json)
  }
  const confirmed = journal.filter((id) => !work.journal.some((entry) => entry.id === id))
  journal = journal.filter((id) => !confirmed.includes(id))
  return confirmed.length || Object.keys(parts).length ? {parts, confirmed, heard} : null
}

// Returns a function that tells Python what other tabs have changed, with one message under way.
function followOtherTabs(model) {
  let [isBusy, isDue] = [false, false]
  return async () => {
    isDue = true
    if (isBusy) return
    isBusy = true
    try {
      while (isDue && !document.hidden && !isCleared) {
        isDue = false
        const changes = await inTurn(differences).catch(failed)
        if (changes) await sendJson(model, "changed", changes)
      }
    } finally {
      isBusy = false
    }
  }
}

export function render({model}) {
  news.addEventListener("cleared", () => (isCleared = true))
  listen(model, {
    async store(message) {
      await inTurn(() => store({...message, changes: JSON.parse(message.changes)}))
      if (message.awaited) send(model, "stored", message.number)
    },
    keepFile: ({id, content}) => keepFile(id, content),
    async fetchFile({id}) {
      const bytes = await keptFile(id)
      const lacking = () => send(model, "no file", id)
      if (bytes) await sendFile(model, "file", id, new Blob([bytes])).catch(lacking)
      else lacking()
    },
  })
  open(model)
}
