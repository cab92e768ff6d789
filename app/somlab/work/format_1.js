// Work of format 1: a document for each tab, in one database for all sites of an origin.
// It stays there, since a document does not say whose site it is. shell/migration.py merges it.

import {resultOf, transact, write} from "./database.js"
import {keptPart, now} from "./storage.js"

const NAME = "somlab"
export const MIGRATED = "migrated" // the part that has, by id, when each merged document was saved

function openIfThere() {
  const request = indexedDB.open(NAME)
  request.onupgradeneeded = () => request.transaction.abort()
  return resultOf(request).catch((error) => (error.name === "AbortError" ? null : Promise.reject(error)))
}

// What was typed for the report and no server answered goes into its own document. Acted on after
// the merge, it would replace the other documents' texts too.
function takeInWriting(document) {
  const {parts, journal} = document
  const isWriting = ({from, action}) => ["outcome", "report"].includes(from) && ["name", "write"].includes(action)
  for (const {action, args} of journal.filter(isWriting)) {
    if (action === "name") parts["report name"] = {value: args[0], about: "", files: []}
    else if (parts[`report ${args[0]}`]) parts[`report ${args[0]}`].value.words = args[1]
  }
  document.journal = journal.filter((entry) => !isWriting(entry))
}

async function copyBelongings({parts, journal, typed}, oldStore) {
  const files = [...Object.values(parts).flatMap((part) => part.files), ...journal.filter((it) => it.isFile).map((it) => it.id)]
  for (const id of files) {
    const bytes = await resultOf(oldStore("files").get(id))
    if (bytes) await write("files", id, bytes)
  }
  await transact("readwrite", async (stores) => {
    for (const entry of journal) stores.journal.put({...entry, made: now()}, entry.id)
    for (const [box, text] of Object.entries(typed)) {
      const known = (await resultOf(stores.typed.get(box))) ?? ""
      if (!known.includes(text)) stores.typed.put(`${known}\n\n${text}`.replace(/^\n\n/, ""), box)
    }
  })
}

// The documents that this site has not merged yet, oldest first. Their files and typing are copied.
export async function unmergedDocuments() {
  const old = await openIfThere()
  if (!old) return []
  try {
    const oldStore = (name) => old.transaction(name).objectStore(name)
    const all = await resultOf(oldStore("work").getAll())
    const merged = (await keptPart(MIGRATED))?.value ?? {}
    const copied = new Set(all.map((it) => String(it.copied))) // the copy has gone on from there
    const documents = all.filter(({id, saved}) => merged[id] !== saved && !copied.has(String([id, saved])))
    documents.sort((a, b) => a.saved - b.saved)
    documents.forEach(takeInWriting)
    for (const document of documents) await copyBelongings(document, oldStore)
    return documents.map(({id, saved, parts}) => ({id, saved, parts}))
  } finally {
    old.close()
  }
}

// It waits for any tab of the old release to close, so nothing waits for it.
export const eraseFormat1 = () => void indexedDB.deleteDatabase(NAME)
