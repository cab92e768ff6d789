// Noticing that the connection to the server is lost, and the way back.

import {dropMessagesToClosedSockets} from "../bokeh.js"
import {openLine} from "./line.js"
import {connection} from "./script.js"
import {endAllWaits} from "./waits.js"

const RETRY_MS = 1500

async function serverAnswers() {
  const probe = new URL("static/js/bokeh.min.js", location.href)
  const options = {method: "HEAD", cache: "no-store", signal: AbortSignal.timeout(3000)}
  return (await fetch(probe, options).catch(() => null))?.ok
}

// Each beat from heartbeat.py says how many seconds to wait for the next. They are counted by
// ticks and not by the clock, so that this page's own pauses are not held against the server.
function onSilence(bokehDocument, then) {
  bokehDocument.on_message("heartbeat", (seconds) => (connection.patience = seconds))
  setInterval(() => --connection.patience < 0 && then(), 1000)
}

// Bokeh cannot resume a session that the server has dropped, so the page has to be loaded anew.
export function watchConnection(model, {lost, back}) {
  let isLost = false
  async function recover() {
    if (isLost) return
    isLost = true
    endAllWaits()
    lost()
    do await new Promise((resolve) => setTimeout(resolve, RETRY_MS * (0.5 + Math.random())))
    while (!(await serverAnswers()))
    back()
  }
  dropMessagesToClosedSockets()
  openLine(model)
  model.document.on_event("connection_lost", recover)
  if (model.shared) onSilence(model.document, recover)
}
