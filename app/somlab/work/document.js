// This tab's document of work; work.py says what is in it. No other tab ever writes to it.

import {send, sendFile} from "../runtime/messaging/script.js"
import {notify} from "../ui/notices.js"
import {erase, read, readAll, write} from "./database.js"

const ID = "somlab work"
const LEFT = "somlab left" // set while the tab is between two pages

export const work = {parts: {}, journal: [], typed: {}}
export const status = {kept: true}

const unstored = new Map() // files that the browser had no room for
let saving = false

const newId = () => [...crypto.getRandomValues(new Uint32Array(2))].map((half) => half.toString(16)).join("")

export function filesOf({parts, journal}) {
  const listed = Object.values(parts).flatMap((part) => part.files)
  return [...listed, ...journal.filter((entry) => entry.isFile).map((entry) => entry.id)]
}

function failed(error) {
  if (!status.kept) return
  status.kept = false
  const cause = error?.name === "QuotaExceededError" ? "has no room to keep your work" : "does not let this page keep your work"
  notify(`This browser ${cause}, so a reload would lose it. Use Save run or Save exercise.`, true)
  addEventListener("beforeunload", (event) => hasSubstance(work) && event.preventDefault())
}

export function hasSubstance({parts, journal, typed}) {
  return Object.values(parts).some((part) => part.about) || journal.length > 0 || Object.values(typed).some(Boolean)
}

// A tab that was duplicated has its original's id, and has not left it. So it takes a copy, as does
// one that crashed or that opens earlier work.
export async function load(format) {
  work.format = format
  try {
    const [id, left] = [sessionStorage.getItem(ID), sessionStorage.getItem(LEFT)]
    const kept = id && (await read("work", id))
    if (kept?.format === format) Object.assign(work, kept)
    if (!left || kept?.format !== format) Object.assign(work, {id: newId(), copied: kept ? [id, kept.saved] : null})
    saving = true
    if (kept) await save()
    sessionStorage.setItem(ID, work.id)
    sessionStorage.removeItem(LEFT)
    addEventListener("pagehide", () => {
      if (saving) sessionStorage.setItem(LEFT, "yes")
      saving = false
    })
    addEventListener("visibilitychange", save) // for the address, which has the step of a running map
    return Boolean(id)
  } catch (error) {
    failed(error)
    return true
  }
}

export async function save() {
  if (!saving) return
  Object.assign(work, {saved: Date.now(), address: location.search})
  await write("work", work.id, work).catch(failed)
}

// Loads the page anew on a copy of another document, or with `null` on an empty one.
export function switchTo(other) {
  saving = false
  sessionStorage.setItem(ID, other?.id ?? newId())
  const address = new URL(other?.address || location.pathname, location.href)
  history.replaceState(null, "", address)
  location.replace(address)
}

// Files are shared by a document and its copies, so one goes only when none of them lists it.
export async function eraseUnlisted(files) {
  if (!files.length) return
  const listed = new Set((await readAll("work")).flatMap(filesOf))
  await Promise.all(files.filter((id) => !listed.has(id)).map((id) => erase("files", id)))
}

export async function eraseDocuments(documents) {
  if (documents.includes(work)) saving = false
  await Promise.all(documents.map(({id}) => erase("work", id)))
  await eraseUnlisted(documents.flatMap(filesOf))
}

export async function store(parts, confirmed) {
  const before = filesOf(work)
  for (const [key, part] of Object.entries(parts)) {
    if (part) work.parts[key] = part
    else delete work.parts[key]
  }
  work.journal = work.journal.filter(({id}) => !confirmed.includes(id))
  const dropped = before.filter((id) => !filesOf(work).includes(id))
  await save()
  await eraseUnlisted(dropped).catch(failed)
}

// As bytes: a private window in Safari stores no Blob, and a File follows later changes on disk.
export async function keepFile(id, bytes) {
  unstored.set(id, bytes)
  await write("files", id, bytes).then(() => unstored.delete(id), failed)
}

export async function keptFile(id) {
  return unstored.get(id) ?? read("files", id).catch(failed)
}

function enter(model, action, args, isFile) {
  const entry = {id: newId(), from: model.journal, action, args, isFile}
  work.journal.push(entry)
  save()
  return entry
}

// As `send` and `sendFile`. For a component with a `journal` name, the message is kept first.
export function sendKept(model, action, ...args) {
  if (model.journal) return send(model, "journaled", enter(model, action, args, false))
  return send(model, action, ...args)
}

export async function sendKeptFile(model, action, name, blob) {
  if (!model.journal) return sendFile(model, action, name, blob)
  const bytes = await blob.arrayBuffer()
  const entry = enter(model, action, [name], true)
  keepFile(entry.id, bytes)
  // A file that was called off is not opened on the next visit either.
  await sendFile(model, "journaled file", JSON.stringify(entry), blob).catch((error) => {
    store({}, [entry.id])
    throw error
  })
}
