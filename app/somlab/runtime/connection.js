// The way back after a lost connection to the server.

import {connection} from "./script.js"

const RETRY_MS = 1500

async function serverAnswers() {
  const probe = new URL("static/js/bokeh.min.js", location.href)
  const options = {method: "HEAD", cache: "no-store", signal: AbortSignal.timeout(3000)}
  return (await fetch(probe, options).catch(() => null))?.ok
}

// Bokeh cannot resume a session that the server has dropped, so the page has to be loaded anew.
export function watchConnection(model, {lost, back}) {
  model.document.on_event("connection_lost", async () => {
    if (!connection.open) return
    connection.open = false
    lost()
    do await new Promise((resolve) => setTimeout(resolve, RETRY_MS * (0.5 + Math.random())))
    while (!(await serverAnswers()))
    back()
  })
}
