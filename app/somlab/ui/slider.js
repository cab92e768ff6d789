// The browser's side of `Slider` in ui/widgets.py.

import {setText} from "../runtime/dom.js"
import {paced} from "../runtime/messaging/script.js"
import {subscribe} from "./readouts.js"

const MARKUP = `
  <div class="range">
    <label for="range"></label> <b aria-hidden="true"></b> <span class="now"></span>
    <input id="range" type="range" min="0" aria-describedby="help">
    <small id="help"></small>
  </div>`

export function render({model, el}) {
  el.innerHTML = MARKUP
  const [label, value, now, input, help] = el.firstElementChild.children
  let stops = []
  let between = [] // the last value that was no stop. It stays one, so that it can be had back.
  let held = false
  let unanswered = 0
  let lastSent = null
  const sendValue = paced(model, "move")
  const chosen = () => stops[input.valueAsNumber]
  const showChosen = () => {
    const text = `${chosen().toLocaleString("en", {maximumSignificantDigits: 6})} ${model.unit}`
    value.textContent = input.ariaValueText = text.trim()
    input.style.setProperty("--filled", `${(100 * input.value) / input.max}%`)
  }
  const show = () => {
    if (held || unanswered) return
    lastSent = null
    if (!model.stops.includes(model.value)) between = [model.value]
    label.textContent = model.label
    input.title = help.textContent = model.help
    stops = [...new Set([...model.stops, ...between])].sort((a, b) => a - b)
    input.max = stops.length - 1
    input.value = stops.indexOf(model.value)
    showChosen()
  }
  const move = async () => {
    if (chosen() === lastSent) return
    lastSent = chosen()
    unanswered++
    await sendValue(lastSent)
    unanswered--
    show() // the server may have refused the value
  }
  input.oninput = () => {
    showChosen()
    if (model.live) move()
  }
  input.onchange = move
  input.onpointerdown = () => (held = true)
  input.onpointerup = input.onpointercancel = input.onblur = () => {
    held = false
    if (model.live) show()
  }
  show()
  model.on(["value", "stops"], show)
  subscribe(model, (readouts) => setText(now, readouts[model.now] ?? ""))
}
