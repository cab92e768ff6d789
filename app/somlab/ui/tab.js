// The browser's side of ui/tab.py, and the way back after a lost connection.

import {beginVisit, endVisit, leaveFor, pushAddress, setAddress, write} from "./address.js"
import {download} from "./downloads.js"
import {watchConnection} from "../runtime/messaging/connection.js"
import {listen, send} from "../runtime/messaging/script.js"
import {area, dismissOnNextAttempt, notify} from "./notices.js"
import {status} from "../work/storage.js"
import {loaded} from "../work/work.js"

const whileConnected = new AbortController()

export const limits = {upload: 0}

function lost() {
  whileConnected.abort()
  write()
  const meanwhile = status.failure ? "" : " What you type meanwhile is kept."
  notify(`The connection to the server was lost. The page will come back by itself.${meanwhile}`, true)
}

function back() {
  write()
  history.replaceState({reconnected: true}, "")
  location.reload()
}

// Whatever fails with nobody waiting for it. Of a file that was called off, the user knows already.
function tellFailure(event) {
  if (event.reason?.name === "AbortError") event.preventDefault()
  else notify(`That did not work. ${event.reason?.message ?? "The browser gave no reason."}`, true)
}

export function render({model, el}) {
  limits.upload = model.upload_limit
  el.append(area)
  dismissOnNextAttempt(whileConnected.signal)
  listen(model, {
    notice: ({text, problem}) => notify(text, problem),
    download: ({name, content}) => download(name, content),
    address: ({query}) => setAddress(query),
    pushAddress: ({query}) => pushAddress(query),
    leaveFor: ({query}) => leaveFor(query),
    beginVisit: ({id, query}) => beginVisit(id, query),
    endVisit,
  })
  watchConnection(model, {lost, back})
  addEventListener("unhandledrejection", tellFailure)
  addEventListener("pagehide", write)
  // A page that Back takes from the browser's cache knows nothing of the work done since.
  addEventListener("pageshow", ({persisted}) => persisted && location.reload())
  addEventListener("beforeunload", write)
  if (history.state?.reconnected) {
    history.replaceState(null, "")
    loaded.then(() => notify(status.failure ? "The connection is back." : "The connection is back, and so is your work."))
  }
  send(model, "ready")
}
