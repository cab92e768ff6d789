// The browser's side of ui/tab.py, and the way back after a lost connection.

import {setAddress, write} from "./address.js"
import {download} from "./downloads.js"
import {watchConnection} from "../runtime/connection.js"
import {listen, send, sendFile, sentFiles, toBase64} from "../runtime/script.js"
import {area, dismissOnNextAttempt, notify} from "./notices.js"
import {keep, keepOversized, recall} from "./storage.js"

const whileConnected = new AbortController()

export const limits = {upload: 0}

function lost() {
  whileConnected.abort()
  write()
  addEventListener("beforeinput", (event) => event.preventDefault(), true) // it could not be kept
  notify("The connection to the server was lost. The page is paused, and will come back by itself.", true)
}

function back() {
  keep("reconnected", "yes")
  location.reload()
}

export function render({model, el}) {
  limits.upload = model.upload_limit
  el.append(area)
  dismissOnNextAttempt(whileConnected.signal)
  listen(model, {
    notice: ({text, problem}) => notify(text, problem),
    download: ({name, content}) => download(name, content),
    address: ({query}) => setAddress(query),
    keep: ({key, content}) => keep(key, content),
    keepSent: ({key, name}) => toBase64(sentFiles.get(name)).then((content) => keep(key, content, true), () => {}),
    recall({key}) {
      const bytes = Uint8Array.from(atob(recall(key)), (character) => character.charCodeAt(0))
      sendFile(model, `recalled ${key}`, key, new Blob([bytes]))
    },
  })
  watchConnection(model, {lost, back})
  addEventListener("pagehide", write)
  addEventListener("beforeunload", (event) => {
    write()
    if (!keepOversized()) event.preventDefault() // the browser asks before the work is lost
  })
  if (recall("reconnected")) notify("The connection is back, and so is your work.")
  keep("reconnected", "")
  send(model, "ready")
}
