// One Bokeh figure with its title and its key, and what the pointer or the keyboard is on.

import {element, setText} from "../../runtime/dom.js"
import {Figure, fit, WHOLE} from "../../views/output/figure.js"
import {Drag} from "./drag.js"
import {Turn} from "./turn.js"
import {Zoom} from "./zoom.js"

const REACH_PX = 16
const FINGER_REACH_PX = 22
const STROKE_SPACING = 0.015
const PEN_STEP = 0.04
const ZOOM_REPORT_MS = 100
const DIRECTIONS = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]}

const unitAt = ({units}, index) => [units.x[index], units.y[index]]
const inputAt = ({inputs}, index) => [inputs[2 * index], inputs[2 * index + 1]]

// The index below `count` that costs least.
function cheapest(count, cost) {
  let best = {index: -1, cost: Infinity}
  for (let index = 0; index < count; index++) {
    const next = cost(index)
    if (next < best.cost) best = {index, cost: next}
  }
  return best
}

// Marks that Python has styled and left without places.
function placed(marks, places, more = {}) {
  if (!places.length) return marks
  return marks.map((mark) => ({...mark, ...more, x: places.map(([x]) => x), y: places.map(([, y]) => y)}))
}

export class Pane {
  highlighted = {}
  #zoomReport = null

  // `point(target, x, y)` and `pick(target, place)` get targets of the form [kind, index], or null.
  // `turn()` without angles turns input space back.
  // Without `zoomed(factor, window)`, the pane does not zoom. `drag` is as `ask` in drag.js.
  // `look` is `LOOK` in look.py.
  constructor({point, pick, draw, drag, turn, zoomed}, look) {
    this.look = look
    this.title = element("h2")
    this.difference = element("mark")
    this.surface = element("div", {className: "map", tabIndex: 0, role: "img"})
    this.key = element("div", {className: "key"})
    this.caption = element("p", {className: "caption"})
    const heading = element("div", {className: "heading"}, this.title, this.difference)
    this.el = element("figure", {}, heading, element("div", {className: "picture"}, this.surface, this.key, this.caption))
    this.figure = new Figure(look.figure, this.surface)
    this.drag = new Drag(this, drag, () => point(null))
    this.turn = new Turn(this, (right, forward) => {
      point(null)
      return turn(right, forward)
    }, () => turn())
    heading.append(this.turn.el, this.drag.el)
    if (zoomed) {
      this.zoom = new Zoom(this, () => this.#afterZoom(point, zoomed))
      heading.append(this.zoom.el)
    }
    this.resizing = new ResizeObserver(([{contentRect}]) => {
      this.size = [contentRect.width, contentRect.height]
      this.repaint()
    })
    this.resizing.observe(this.surface)

    const hover = (event) => point(this.targetAt(event), event.clientX, event.clientY)
    Object.assign(this.surface, {
      onpointermove: (event) => {
        if (this.stroke) this.extendStroke(event)
        else if (!this.drawing && !this.zoom?.dragging && !this.turn.dragging && !this.drag.held) hover(event)
      },
      onpointerdown: (event) => {
        if (!this.drawing) return hover(event)
        this.surface.setPointerCapture(event.pointerId)
        this.stroke = []
        this.extendStroke(event)
      },
      onlostpointercapture: () => {
        if (this.stroke) draw(this.stroke)
        this.stroke = null
      },
      onpointerleave: (event) => event.pointerType === "touch" || point(null),
      onblur: () => {
        this.nib = null
        point(null)
      },
      onmousedown: (event) => event.preventDefault(), // keeps the arrow keys for stepping
      onclick: (event) => {
        if (this.drawing || this.zoom?.dragged || this.turn.dragged || this.drag.dragged) return
        const place = this.scene?.inputs ? this.placement.toScene(event.offsetX, event.offsetY) : null
        pick(this.targetAt(event), place)
      },
      onkeydown: (event) => (this.drawing ? this.drawByKey(event, draw) : this.walkByKey(event, point, pick)),
    })
  }

  remove() {
    clearTimeout(this.#zoomReport)
    this.resizing.disconnect()
    this.figure.remove()
    this.el.remove()
  }

  // Python places the labels anew for what is in sight.
  #afterZoom(point, zoomed) {
    point(null)
    this.repaint()
    this.#zoomReport ??= setTimeout(() => {
      this.#zoomReport = null
      zoomed(this.zoom.state.factor, this.zoom.window)
    }, ZOOM_REPORT_MS)
  }

  extendStroke({offsetX, offsetY}) {
    const [x, y] = this.placement.toScene(offsetX, offsetY)
    const [lastX, lastY] = this.stroke.at(-1) ?? [Infinity, Infinity]
    if (Math.hypot(x - lastX, y - lastY) < STROKE_SPACING) return
    this.stroke.push([x, y])
    this.repaint()
  }

  // The arrow keys move a nib, and Enter sets a point under it.
  drawByKey(event, draw) {
    const direction = event.key === "Enter" ? [0, 0] : DIRECTIONS[event.key]
    if (!direction) return
    event.preventDefault()
    this.nib = (this.nib ?? [0.5, 0.5]).map((at, axis) => Math.min(Math.max(at + PEN_STEP * direction[axis], 0), 1))
    if (event.key === "Enter") draw([this.nib])
    this.repaint()
  }

  walkByKey(event, point, pick) {
    if (event.key === "Enter" && this.walked !== undefined) pick(["unit", this.walked], null)
    if (!DIRECTIONS[event.key]) return
    event.preventDefault()
    if (event.shiftKey && this.scene.turns) return this.turn.nudge(...DIRECTIONS[event.key])
    if (event.shiftKey && this.drag.applies && this.walked < this.units) {
      return this.drag.nudge(this.walked, ...DIRECTIONS[event.key])
    }
    const place = unitAt(this.scene, this.walk(...DIRECTIONS[event.key]))
    const pixel = this.placement.toPixels(...place)
    if (pixel.some((at, axis) => at < 0 || at > this.size[axis])) {
      this.zoom?.zoomBy(1, pixel, this.size.map((side) => side / 2))
    }
    const [x, y] = this.placement.toPixels(...place)
    const {left, top} = this.surface.getBoundingClientRect()
    point(["unit", this.walked], left + x, top + y)
  }

  show(scene, {units, explaining, drawing, draggable, subject, turned}, difference) {
    const old = this.scene
    const isOther = subject !== this.subject || String(scene.box) !== String(old?.box)
    Object.assign(this, {scene, units, explaining, subject, drawing: drawing && scene.inputs !== null})
    if (isOther) this.zoom?.set(WHOLE)
    this.surface.classList.toggle("drawing", this.drawing)
    this.turn.shown(turned)
    this.drag.shown(draggable && !this.drawing)
    setText(this.title, scene.title)
    setText(this.difference, difference)
    setText(this.caption, scene.caption)
    const description = `${scene.title}. ${scene.text || scene.caption}`
    if (this.surface.ariaLabel !== description) this.surface.ariaLabel = description
    if (scene.legend !== old?.legend || scene.ramp !== old.ramp) this.showKey(scene)
    this.repaint()
  }

  showKey({legend, ramp}) {
    const swatch = (className, background) => element("i", {className, style: `background: ${background}`})
    const entries = legend.map(([color, meaning]) => element("span", {}, swatch("dot", color), meaning))
    const gradient = `linear-gradient(to right, ${this.look.heat})`
    if (ramp.length) entries.push(element("span", {className: "scale"}, ramp[0], swatch("ramp", gradient), ramp[1]))
    this.key.replaceChildren(...entries)
  }

  repaint() {
    if (!this.scene || !this.size?.every(Boolean)) return // it is hidden, or its styles have yet to come
    const {scene, look, highlighted: {unit = null, inputs = []}} = this
    this.placement = fit(scene.box, this.size, this.zoom?.state)
    const {scale, pt} = this.placement
    const copies = unit === null ? 0 : scene.units.x.length / this.units
    const units = Array.from({length: copies}, (_, copy) => unitAt(scene, unit + copy * this.units))
    const ringed = scene.inputs ? inputs.map((index) => inputAt(scene, index)) : []
    if (this.drawing && this.nib) ringed.push(this.nib)
    if (this.drag.held) units.push(this.drag.held)
    const marks = [
      ...scene.marks,
      ...placed(look.pen, this.stroke ?? []),
      ...placed(look.inputRings, ringed),
      ...placed(look.unitRings, units, scene.inputs ? {} : {size: Math.max(scale / pt, 12)}),
    ]
    this.figure.show(marks, this.placement, this.size)
  }

  // The unit that is nearest to the pointer, and how far away it is.
  nearestUnit({offsetX, offsetY}) {
    const {scene, placement: {scale, toScene}} = this
    const [x, y] = toScene(offsetX, offsetY)
    const {index, cost} = cheapest(scene.units.x.length, (at) => Math.hypot(scene.units.x[at] - x, scene.units.y[at] - y))
    return {unit: index % this.units, pixels: cost * scale}
  }

  targetAt({offsetX, offsetY}) {
    if (!this.placement) return null
    const {scene, placement: {scale, toScene}} = this
    const [x, y] = toScene(offsetX, offsetY)
    const away = ([atX, atY]) => Math.hypot(atX - x, atY - y)
    const {unit, pixels} = this.nearestUnit({offsetX, offsetY})
    const inputCount = scene.inputs && !this.explaining ? scene.inputs.length / 2 : 0
    const input = cheapest(inputCount, (index) => away(inputAt(scene, index)))
    const reach = scene.inputs ? (matchMedia("(any-pointer: coarse)").matches ? FINGER_REACH_PX : REACH_PX) / scale : 0.72
    // A trained unit often sits right on its input, and is drawn on top.
    if (input.cost < Math.min((pixels - 3) / scale, reach)) return ["input", input.index]
    return pixels / scale < reach ? ["unit", unit] : null
  }

  // Moves to the nearest unit that lies in the given direction.
  walk(across, down) {
    if (!(this.walked < this.units)) return (this.walked = 0)
    const [x, y] = unitAt(this.scene, this.walked)
    const {index} = cheapest(this.units, (unit) => {
      const [atX, atY] = unitAt(this.scene, unit)
      const ahead = (atX - x) * across + (atY - y) * down
      return ahead > 1e-6 ? ahead + 2 * Math.abs((atX - x) * down + (atY - y) * across) : Infinity
    })
    return (this.walked = index < 0 ? this.walked : index)
  }
}
