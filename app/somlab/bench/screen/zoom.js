// Zooming and panning a pane. The plain wheel, and a swipe over a whole map, still scroll the page.

import {element} from "../../runtime/dom.js"
import {WHOLE} from "../../views/output/figure.js"

const BUTTON_FACTOR = 2
const CLICK_SLACK_PX = 4
const KEYS = {"+": BUTTON_FACTOR, "=": BUTTON_FACTOR, "-": 1 / BUTTON_FACTOR, 0: 0}

const clamp = (value, low, high) => Math.min(Math.max(value, low), high)

export class Zoom {
  state = WHOLE
  dragged = false // whether the last press moved the map, and so was no click
  #fingers = new Map()
  #travel = 0

  // `pane` has the `surface` to listen on, and the `scene`, `size` and `placement` that it shows.
  constructor(pane, changed) {
    Object.assign(this, {pane, changed})
    const button = (sign, ariaLabel, factor) =>
      element("button", {ariaLabel, title: `${ariaLabel} (or pinch, or Ctrl + wheel)`, onclick: () => this.zoomBy(factor)}, sign)
    this.whole = element("button", {hidden: true, onclick: () => this.zoomBy(0)}, "Whole map")
    this.el = element("div", {className: "zoom"}, this.whole, button("−", "Zoom out", KEYS["-"]), button("+", "Zoom in", KEYS["+"]))
    const listen = (type, listener) => pane.surface.addEventListener(type, listener, {passive: false})
    listen("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return // a touchpad's pinch arrives as Ctrl + wheel
      event.preventDefault()
      this.zoomBy(Math.exp(-clamp(event.deltaY, -30, 30) / 100), [event.offsetX, event.offsetY])
    })
    listen("keydown", ({key, ctrlKey, metaKey}) => key in KEYS && !ctrlKey && !metaKey && this.zoomBy(KEYS[key]))
    listen("touchmove", (event) => event.targetTouches.length > 1 && event.cancelable && event.preventDefault())
    listen("pointerdown", (event) => this.#press(event))
    listen("pointermove", (event) => this.#drag(event))
    for (const type of ["pointerup", "pointercancel"]) listen(type, ({pointerId}) => this.#fingers.delete(pointerId))
  }

  get dragging() {
    return this.dragged && this.#fingers.size > 0
  }

  // The part of the scene's box that is in sight, as shares of it: left, top, right, bottom.
  get window() {
    const {placement, size} = this.pane
    return [...this.#shares(placement.toScene(0, 0)), ...this.#shares(placement.toScene(...size))].map((it) => clamp(it, 0, 1))
  }

  // The place under the pixel `from` ends up under `to`.
  zoomBy(by, from = this.pane.size.map((side) => side / 2), to = from) {
    const {scene: {box}, placement, size} = this.pane
    const sides = [box[2] - box[0], box[3] - box[1]]
    const factor = clamp(this.state.factor * by, 1, clamp(Math.max(...sides) / 2, 8, 50))
    const scale = (placement.scale * factor) / this.state.factor
    const [x, y] = this.#shares(placement.toScene(...from)).map((share, axis) => {
      const pixels = scale * sides[axis]
      const margin = Math.min(size[axis] / 2 / pixels, 0.5)
      return clamp(share + (size[axis] / 2 - to[axis]) / pixels, margin, 1 - margin)
    })
    this.set(factor > 1.001 ? {factor, x, y} : WHOLE)
  }

  set(state) {
    if (state === this.state) return
    this.state = state
    this.whole.hidden = state === WHOLE
    this.pane.surface.classList.toggle("zoomed", state !== WHOLE)
    this.changed()
  }

  #shares([x, y]) {
    const [left, top, right, bottom] = this.pane.scene.box
    return [(x - left) / (right - left), (y - top) / (bottom - top)]
  }

  #press({pointerId, offsetX, offsetY}) {
    if (this.pane.drawing) return
    if (!this.#fingers.size) [this.dragged, this.#travel] = [false, 0]
    this.#fingers.set(pointerId, [offsetX, offsetY])
    this.pane.surface.setPointerCapture(pointerId)
  }

  #drag({pointerId, offsetX, offsetY}) {
    if (!this.#fingers.has(pointerId)) return
    const before = this.#grip()
    this.#fingers.set(pointerId, [offsetX, offsetY])
    const after = this.#grip()
    if ((this.state === WHOLE || this.pane.drag.isOnUnit) && this.#fingers.size < 2) return
    this.#travel += Math.hypot(after.middle[0] - before.middle[0], after.middle[1] - before.middle[1])
    this.dragged ||= this.#travel > CLICK_SLACK_PX || this.#fingers.size > 1
    if (this.dragged) this.zoomBy(before.span ? after.span / before.span : 1, before.middle, after.middle)
  }

  #grip() {
    const [a, b = a] = this.#fingers.values()
    return {middle: [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], span: Math.hypot(a[0] - b[0], a[1] - b[1])}
  }
}
