// A presenter's remote sends Page Up and Page Down. The arrow keys come through the map's channel.

import {send} from "../runtime/messaging/script.js"

const TURNS = {PageDown: 1, PageUp: -1}

export function render({model}) {
  const life = new AbortController()
  addEventListener("keydown", (event) => {
    if (!TURNS[event.key] || event.ctrlKey || event.metaKey || event.altKey) return
    event.preventDefault()
    send(model, "turn", TURNS[event.key])
  }, {signal: life.signal})
  // A slider that was dragged keeps the arrow keys, which would otherwise turn the screen.
  addEventListener("keydown", (event) => {
    if (event.key.startsWith("Arrow") && event.composedPath()[0].matches("input[type=range]")) event.stopPropagation()
  }, {signal: life.signal, capture: true})
  model.on("screen", () => scrollTo(0, 0))
  model.on("remove", () => life.abort())
}
