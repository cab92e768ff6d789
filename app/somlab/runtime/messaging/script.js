// The browser's side of `Script.send` and `Script.handlers`.

import {Wait} from "./waits.js"

// Each piece of a file waits for its answer, so pieces grow on a link that can carry them in time.
const [SMALLEST_PIECE, LARGEST_PIECE, PIECE_MS] = [200_000, 3_000_000, 2000]
const PATIENCE_SECONDS = 12 // with the server's silence; see connection.js

export const connection = {patience: PATIENCE_SECONDS}

// Files go by the tab's line, which stays when the component that they are for leaves the page.
export let setLine
const lineIsOpen = new Promise((resolve) => (setLine = resolve))

// Panel loses changes to its components that the server makes before the page has loaded. So until
// Bokeh has reported that, the server is given no reason to make any.
let early = []
let sent = 0

// Returns the message's number; see `Script.heard`.
export function send(model, action, ...args) {
  post(model, {do: action, args, number: ++sent})
  return sent
}

function post(model, message) {
  if (!model.document) return
  if (early) {
    if (!early.length) whenLoaded(model.document, sendEarly)
    early.push([model, message])
    return
  }
  // Until BokehJS has made a patch, it takes models from the server for its own, and would send
  // them back whole.
  model.document.create_json_patch([])
  model.send_msg(message)
}

function whenLoaded(document, then) {
  if (document.is_idle) setTimeout(then)
  else document.on_event("document_ready", () => setTimeout(then))
}

function sendEarly() {
  const messages = early
  early = null
  for (const message of messages) post(...message)
}

const unanswered = new Map()
let questions = 0

// As `send`. The server answers, with whether it went well, when this tab may ask for more.
export function ask(model, action, ...args) {
  const question = ++questions
  post(model, {do: action, args, question})
  return model.document ? new Promise((resolve) => unanswered.set(question, resolve)) : Promise.resolve(false)
}

export function hear(question, done) {
  unanswered.get(question)?.(done)
  unanswered.delete(question)
}

// A sender for what a moving hand repeats. While an answer is due, only the latest call is kept.
export function paced(model, action) {
  let [busy, latest] = [false, null]
  return async (...args) => {
    latest = args
    if (busy) return
    busy = true
    while (latest) {
      const answer = ask(model, action, ...latest)
      latest = null
      await answer
    }
    busy = false
  }
}

export function listen(model, handlers) {
  const dispatch = (message) => {
    connection.patience = Math.max(connection.patience, PATIENCE_SECONDS)
    handlers[message.do]?.(message)
  }
  model.on("msg:custom", dispatch)
  model.on("remove", () => model.off("msg:custom", dispatch))
}

function toBase64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "")
    reader.onerror = () => reject(reader.error)
    reader.readAsDataURL(blob)
  })
}

let sending = Promise.resolve()

async function sendPieces(model, action, name, blob, wait) {
  const line = await lineIsOpen
  let [start, size] = [0, SMALLEST_PIECE]
  do {
    const [began, piece] = [performance.now(), await toBase64(blob.slice(start, start + size))]
    const answer = start ? ask(line, "more", piece) : ask(line, "piece", model.data.id, action, name, blob.size, piece)
    if (!(await Promise.race([answer, wait.canceled]))) {
      send(line, "cancel upload")
      throw new DOMException("The user canceled it, or the server has said why not.", "AbortError")
    }
    start += size
    size = Math.min(Math.max(Math.round((size * PIECE_MS) / (performance.now() - began)), SMALLEST_PIECE), LARGEST_PIECE)
    wait.show(Math.min(start / blob.size, 1)) // an empty file gives Infinity
  } while (start < blob.size)
}

// Files go one after another, so that their pieces never mix. One without a name cannot be canceled.
export function sendFile(model, action, name, blob) {
  const result = sending.then(() => {
    const wait = new Wait(`Sending ${blob.name ?? "to the server"}`, {shown: name !== ""})
    return sendPieces(model, action, name, blob, wait).finally(() => wait.end())
  })
  sending = result.catch(() => {})
  return result
}
