// The slider under the map that rewinds a run, with a mark at each edit.

import {element} from "../../runtime/dom.js"

export class Timeline {
  #held = false
  #unanswered = 0

  // `seek(step)` is paced.
  constructor({seek, back}) {
    this.range = element("input", {type: "range", min: 0, ariaLabel: "Timeline", title: "Drag to any step of this run."})
    this.marks = element("div", {className: "edits"})
    this.back = element("button", {className: "button quiet", title: "Go back one step (left arrow key).", onclick: back}, "Back")
    this.el = element("div", {className: "timeline"}, this.back, element("div", {}, this.range, this.marks))
    this.range.onpointerdown = () => (this.#held = true)
    this.range.onpointerup = this.range.onpointercancel = () => (this.#held = false)
    this.range.oninput = async () => {
      this.#fill()
      this.#unanswered++
      await seek(this.range.valueAsNumber)
      this.#unanswered--
    }
  }

  #fill() {
    this.range.style.setProperty("--filled", `${(100 * this.range.value) / this.range.max}%`)
  }

  show(step, {horizon, edits, goal}) {
    this.back.disabled = step === 0
    if (this.#held || this.#unanswered) return
    this.range.max = horizon
    this.range.value = goal ?? step
    this.#fill()
    if (edits === this.edits && horizon === this.horizon) return
    Object.assign(this, {edits, horizon})
    const mark = ([at, title]) => element("i", {title, role: "img", ariaLabel: title, style: `left: ${(100 * at) / horizon}%`})
    this.marks.replaceChildren(...edits.filter(([at]) => at <= horizon).map(mark))
  }
}
