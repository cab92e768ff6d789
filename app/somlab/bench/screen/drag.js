// Dragging a unit across input space. It hears of the pointer before zooming and panning do.

import {element, setText} from "../../runtime/dom.js"
import {WHOLE} from "../../views/output/figure.js"

const [MOUSE, FINGER] = [{reach: 10, slack: 4}, {reach: 22, slack: 8}] // in pixels
const HOLD_MS = 350
const HAS_ONLY_FINGERS = matchMedia("(pointer: coarse)")
const KEY_STEP = 0.03
// A finger takes a unit at once only in so much of the picture. The rest is left for scrolling.
const SURE_SHARE = 0.12
const SMALLEST_SURE_REACH = 10 // pixels; a finger could not hit less

export class Drag {
  dragged = false // whether the last press moved a unit, and so was no click
  held = null // the unit's place, while it is being dragged
  #press = null
  #waiting = []
  #isSending = false

  // `ask(what, unit, place)` says "move", "drop" or "cancel", and resolves once that is answered.
  constructor(pane, ask, began) {
    Object.assign(this, {pane, ask, began})
    this.el = element("small", {className: "dragging", hidden: true, title: "Or walk to a unit with the arrow keys, and hold Shift."})
    const listen = (type, listener) => pane.surface.addEventListener(type, listener, {passive: false})
    listen("pointerdown", (event) => this.#begin(event))
    listen("pointermove", (event) => this.#move(event))
    listen("pointerup", () => this.#end("drop"))
    listen("pointercancel", () => this.#end("cancel"))
    listen("touchmove", (event) => this.#press?.isSure && event.cancelable && event.preventDefault())
    listen("contextmenu", (event) => this.#press && event.preventDefault())
  }

  // Whether the present press is a drag of a unit, or may yet become one.
  get isOnUnit() {
    return this.#press !== null
  }

  shown(isAllowed) {
    this.applies = isAllowed && this.pane.scene.drags
    this.el.hidden = !this.applies
    setText(this.el, HAS_ONLY_FINGERS.matches ? "Hold a unit to drag it" : "Drag a unit")
    this.pane.surface.classList.toggle("drags", this.applies)
    if (!this.applies) this.cancel()
  }

  cancel() {
    this.#end("cancel")
  }

  nudge(unit, right, down) {
    const {x, y} = this.pane.scene.units
    this.#send("drop", unit, [x[unit] + right * KEY_STEP, y[unit] + down * KEY_STEP])
  }

  #begin(event) {
    if (this.#press) return this.cancel() // a second finger pinches
    this.dragged = false
    if (!this.applies || !this.pane.placement || !event.isPrimary || event.button) return
    const isTouch = event.pointerType === "touch"
    const {reach, slack} = isTouch ? FINGER : MOUSE
    const {unit, pixels} = this.pane.nearestUnit(event)
    if (pixels > reach) return
    const isSure = !isTouch || pixels < this.#sureReach
    const timer = isSure ? null : setTimeout(() => this.#takeHold(), HOLD_MS)
    const {x, y} = this.pane.scene.units
    this.#press = {unit, from: [x[unit], y[unit]], pixel: [event.clientX, event.clientY], slack, isSure, timer}
    this.pane.surface.setPointerCapture(event.pointerId)
  }

  get #sureReach() {
    const {scene: {units}, placement: {scale}} = this.pane
    const reach = scale * Math.sqrt(SURE_SHARE / Math.PI / units.x.length)
    return reach < SMALLEST_SURE_REACH ? 0 : reach
  }

  // A swipe pans a map that is zoomed in, and on a phone it may bring in the second view.
  get #isSidewaysFree() {
    const {zoom, el: {parentElement: row}} = this.pane
    return (zoom?.state ?? WHOLE) === WHOLE && row.scrollWidth <= row.clientWidth + 2
  }

  #takeHold() {
    this.#press.isSure = true
    this.held = this.#press.from
    this.pane.repaint()
  }

  #move(event) {
    const press = this.#press
    if (!press) {
      const isOnUnit = this.applies && this.pane.placement && this.pane.nearestUnit(event).pixels <= MOUSE.reach
      this.pane.surface.classList.toggle("on-unit", Boolean(isOnUnit))
      return
    }
    const moved = [event.clientX - press.pixel[0], event.clientY - press.pixel[1]]
    if (!this.dragged) {
      if (Math.hypot(...moved) <= press.slack) return
      // A finger that sets off up or down is scrolling.
      press.isSure ||= this.#isSidewaysFree && Math.abs(moved[0]) > Math.abs(moved[1])
      if (!press.isSure) return this.cancel()
      clearTimeout(press.timer)
      this.dragged = true
      this.began()
    }
    const {scale} = this.pane.placement
    this.held = press.from.map((at, axis) => Math.min(Math.max(at + moved[axis] / scale, 0), 1))
    this.#send("move", press.unit, this.held)
    this.pane.repaint()
  }

  #end(what) {
    if (!this.#press) return
    clearTimeout(this.#press.timer)
    if (this.dragged) this.#send(what, this.#press.unit, this.held)
    this.#press = this.held = null
    this.pane.repaint()
  }

  // One message is in flight. A move that is still waiting gives way to whatever follows it.
  async #send(...message) {
    if (this.#waiting.at(-1)?.[0] === "move") this.#waiting.pop()
    this.#waiting.push(message)
    if (this.#isSending) return
    this.#isSending = true
    while (this.#waiting.length) await this.ask(...this.#waiting.shift())
    this.#isSending = false
  }
}
