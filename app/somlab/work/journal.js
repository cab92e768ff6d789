// As `send` and `sendFile`. For a component with a `journal` name, the message is kept first.

import {send, sendFile} from "../runtime/messaging/script.js"
import {write} from "./database.js"
import {failed, keepFile, now, storeParts} from "./storage.js"

const newId = () => [...crypto.getRandomValues(new Uint32Array(2))].map((half) => half.toString(16)).join("")

function enter(model, action, args, isFile) {
  const entry = {id: newId(), made: now(), from: model.journal, action, args, isFile}
  write("journal", entry.id, entry).catch(failed)
  return entry
}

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
    storeParts({}, [entry.id]).catch(failed)
    throw error
  })
}
