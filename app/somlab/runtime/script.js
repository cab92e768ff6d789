// The browser's side of `Script.send` and `Script.handlers`.

const PIECE_BYTES = 3 * 2 ** 16

// Bokeh logs an error for anything sent after the connection has ended.
export const connection = {open: true}

// Panel loses changes to its components that the server makes before the page has loaded. So until
// Bokeh has reported that, the server is given no reason to make any.
let early = []

export function send(model, action, ...args) {
  if (!connection.open || !model.document) return
  if (early) {
    if (!early.length) whenLoaded(model.document, sendEarly)
    early.push([model, action, ...args])
    return
  }
  // Until BokehJS has made a patch, it takes models from the server for its own, and would send
  // them back whole.
  model.document.create_json_patch([])
  model.send_msg({do: action, args})
}

function whenLoaded(document, then) {
  if (document.is_idle) setTimeout(then)
  else document.on_event("document_ready", () => setTimeout(then))
}

function sendEarly() {
  const messages = early
  early = null
  for (const message of messages) send(...message)
}

export function listen(model, handlers) {
  const dispatch = (message) => handlers[message.do]?.(message)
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

// Files go one after another, so that their pieces never mix.
export function sendFile(model, action, name, blob) {
  const result = sending.then(async () => {
    for (let start = 0; start === 0 || start < blob.size; start += PIECE_BYTES) {
      const piece = await toBase64(blob.slice(start, start + PIECE_BYTES))
      send(model, "piece", action, name, start, blob.size, piece)
    }
  })
  sending = result.catch(() => {})
  return result
}
