// Turning input space by dragging. Python projects it anew, so a turn waits for the last one's answer.

import {element} from "../../runtime/dom.js"
import {WHOLE} from "../../views/output/figure.js"

const DEGREES_ACROSS = 180 // for a drag from one side of the pane to the other
const DEGREES_A_KEY = 15
const CLICK_SLACK_PX = 4
const TOUCH_SLACK_PX = 10

export class Turn {
  dragged = false // whether the last press turned the space, and so was no click
  #held = null // where the pointer was last
  #owed = [0, 0]
  #isSending = false

  // `turned(right, forward)` gets whole degrees, and resolves once that is answered.
  constructor(pane, turned, turnBack) {
    Object.assign(this, {pane, turned})
    this.hint = element("small", {hidden: true, title: "Or press Shift and an arrow key."}, "Drag to turn")
    this.back = element("button", {className: "button inline", hidden: true}, "Turn back")
    this.back.onclick = () => {
      this.#owed = [0, 0] // on a slow link, the rest of the drag would follow and turn it again
      turnBack()
    }
    this.el = element("span", {className: "turning"}, this.hint, this.back)
    const listen = (type, listener) => pane.surface.addEventListener(type, listener)
    listen("pointerdown", (event) => this.#press(event))
    listen("pointermove", (event) => this.#drag(event))
    for (const type of ["pointerup", "pointercancel"]) listen(type, () => (this.#held = null))
  }

  get dragging() {
    return this.dragged && this.#held !== null
  }

  // On a map that is zoomed in, a drag pans.
  get #applies() {
    return Boolean(this.pane.scene?.turns) && (this.pane.zoom?.state ?? WHOLE) === WHOLE
  }

  nudge(right, forward) {
    this.#add(right * DEGREES_A_KEY, forward * DEGREES_A_KEY)
  }

  shown(isTurned) {
    this.back.hidden = !(isTurned && this.pane.scene.turns)
    this.hint.hidden = !this.#applies || isTurned
    this.pane.surface.classList.toggle("turns", this.#applies)
  }

  #press({pointerId, isPrimary, clientX, clientY}) {
    this.dragged = false
    this.#held = this.#applies && isPrimary ? [clientX, clientY] : null // two fingers pinch
    if (this.#held) this.pane.surface.setPointerCapture(pointerId)
  }

  #drag({clientX, clientY, pointerType}) {
    if (!this.#held) return
    const moved = [clientX - this.#held[0], clientY - this.#held[1]]
    if (!this.dragged) {
      const isTouch = pointerType === "touch"
      if (Math.hypot(...moved) <= (isTouch ? TOUCH_SLACK_PX : CLICK_SLACK_PX)) return
      // A finger that sets off up or down is scrolling the page.
      if (isTouch && Math.abs(moved[1]) >= Math.abs(moved[0])) this.#held = null
      else this.dragged = true
    }
    if (!this.dragged) return
    this.#held = [clientX, clientY]
    this.#add(...moved.map((pixels) => (pixels * DEGREES_ACROSS) / this.pane.size[0]))
  }

  async #add(right, forward) {
    this.#owed = [this.#owed[0] + right, this.#owed[1] + forward]
    const whole = this.#owed.map(Math.trunc)
    if (!whole.some(Boolean) || this.#isSending) return
    this.#owed = this.#owed.map((degrees, axis) => degrees - whole[axis])
    this.#isSending = true
    await this.turned(...whole)
    this.#isSending = false
    this.#add(0, 0)
  }
}
