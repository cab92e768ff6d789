// The browser's side of work.py.

import {listen, send, sendFile} from "../runtime/messaging/script.js"
import {keepFile, keptFile, load, store, work} from "./document.js"
import {Offer} from "./offer.js"

let announce
export const loaded = new Promise((resolve) => (announce = resolve))

async function open(model, offer) {
  const hasBeenHere = await load(model.esm_constants.format)
  announce()
  const {parts, journal} = work
  await sendFile(model, "open", "", new Blob([JSON.stringify({parts, journal})]))
  if (!hasBeenHere) await offer.show()
}

export function render({model, el}) {
  listen(model, {
    store: ({parts, confirmed}) => store(JSON.parse(parts), confirmed),
    keepFile: ({id, content}) => keepFile(id, content),
    async fetchFile({id}) {
      const bytes = await keptFile(id)
      const lacking = () => send(model, "no file", id)
      if (bytes) await sendFile(model, "file", id, new Blob([bytes])).catch(lacking)
      else lacking()
    },
  })
  open(model, new Offer(el))
}
