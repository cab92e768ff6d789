// The browser's side of line.py: the waits for the server's jobs.

import {hear, listen, send, setLine} from "./script.js"
import {Wait} from "./waits.js"

export function openLine(model) {
  const shown = new Map()
  setLine(model)
  listen(model, {
    answer: ({question, done}) => hear(question, done),
    waits({waits}) {
      for (const [title, wait] of shown) {
        if (waits.some((it) => it.title === title)) continue
        wait.end()
        shown.delete(title)
      }
      for (const {title, share, ahead} of waits) {
        if (!shown.has(title)) {
          shown.set(title, new Wait(title, {delay: 0}))
          shown.get(title).canceled.then(() => send(model, "cancel job", title))
        }
        shown.get(title).show(share, ahead)
      }
    },
  })
}
