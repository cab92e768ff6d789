// One picture with its title and its key, and what the pointer or the keyboard is on.

import {element, setText} from "../../ui/dom.js"
import {fit, paint} from "./paint.js"

const REACH_PX = 16
const STROKE_SPACING = 0.015
const PEN_STEP = 0.04
const DIRECTIONS = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]}

function nearest(xy, cost) {
  let best = {index: -1, cost: Infinity}
  for (let index = 0; index < (xy?.length ?? 0) / 2; index++) {
    const next = cost(xy[2 * index], xy[2 * index + 1])
    if (next < best.cost) best = {index, cost: next}
  }
  return best
}

function rings(xy, indices, radius_pt) {
  const places = indices.flatMap((index) => [xy[2 * index], xy[2 * index + 1]])
  return [["#fff", 5], ["#1d2433", 2]].map(([stroke, width_pt]) => ({kind: "Dots", xy: places, radius_pt, stroke, width_pt}))
}

export class Pane {
  // `point(target, x, y)` and `pick(target, place)` get targets of the form [kind, index], or null.
  constructor({point, pick, draw}, heat) {
    this.title = element("h2")
    this.difference = element("mark")
    this.canvas = element("canvas", {tabIndex: 0, role: "img"})
    this.key = element("div", {className: "key"})
    this.caption = element("figcaption")
    const heading = element("div", {className: "heading"}, this.title, this.difference)
    this.el = element("figure", {}, heading, this.canvas, this.key, this.caption)
    this.heat = heat
    this.resizing = new ResizeObserver(([{contentRect}]) => {
      this.size = [contentRect.width, contentRect.height]
      ;[this.canvas.width, this.canvas.height] = this.size.map((side) => Math.round(side * devicePixelRatio))
      this.repaint()
    })
    this.resizing.observe(this.canvas)

    const hover = (event) => point(this.targetAt(event), event.clientX, event.clientY)
    Object.assign(this.canvas, {
      onpointermove: (event) => (this.stroke ? this.extendStroke(event) : this.drawing || hover(event)),
      onpointerdown: (event) => {
        if (!this.drawing) return hover(event)
        this.canvas.setPointerCapture(event.pointerId)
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
        if (this.drawing) return
        const place = this.scene?.inputs ? this.view.unplace(event.offsetX, event.offsetY) : null
        pick(this.targetAt(event), place)
      },
      onkeydown: (event) => {
        if (this.drawing) return this.drawByKey(event, draw)
        if (event.key === "Enter" && this.walked !== undefined) pick(["unit", this.walked], null)
        if (!DIRECTIONS[event.key]) return
        event.preventDefault()
        const [x, y] = this.view.at(this.scene.units, this.walk(...DIRECTIONS[event.key]))
        const {left, top} = this.canvas.getBoundingClientRect()
        point(["unit", this.walked], left + x, top + y)
      },
    })
  }

  extendStroke({offsetX, offsetY}) {
    const [x, y] = this.view.unplace(offsetX, offsetY)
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

  show(scene, {units, explaining, drawing}, difference, untrained) {
    const old = this.scene
    Object.assign(this, {scene, units, explaining, untrained, drawing: drawing && scene.inputs !== null})
    this.canvas.classList.toggle("drawing", this.drawing)
    setText(this.title, scene.title)
    setText(this.difference, difference)
    setText(this.caption, scene.caption)
    const description = `${scene.title}. ${scene.text || scene.caption}`
    if (this.canvas.ariaLabel !== description) this.canvas.ariaLabel = description
    if (scene.legend !== old?.legend || scene.ramp !== old.ramp) this.showKey(scene)
    this.repaint()
  }

  showKey({legend, ramp}) {
    const swatch = (className, background) => element("i", {className, style: `background: ${background}`})
    const entries = legend.map(([color, meaning]) => element("span", {}, swatch("dot", color), meaning))
    const gradient = `linear-gradient(to right, ${this.heat.map((rgb) => `rgb(${rgb})`)})`
    if (ramp.length) entries.push(element("span", {}, ramp[0], swatch("ramp", gradient), ramp[1]))
    this.key.replaceChildren(...entries)
  }

  // Rings the given unit and inputs from now on.
  highlight(unit, inputs) {
    this.highlighted = {unit, inputs}
  }

  repaint() {
    if (!this.scene || !this.size?.[0]) return
    const {scene, highlighted: {unit = null, inputs = []} = {}} = this
    const pen = this.canvas.getContext("2d")
    this.view = fit(scene, ...this.size)
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0)
    pen.clearRect(0, 0, ...this.size)
    const sketching = this.drawing && this.untrained // a scrambled net would hide the drawing
    pen.globalAlpha = sketching ? 0.12 : 1
    paint(pen, scene.marks, this.view)
    pen.globalAlpha = 1
    if (scene.inputs) paint(pen, rings(scene.inputs, inputs, 7), this.view)
    const drawn = [...(sketching ? scene.inputs : []), ...(this.stroke?.flat() ?? [])]
    paint(pen, [{kind: "Dots", xy: drawn, radius_pt: 5, fill: "#c2410c"}], this.view)
    if (this.drawing && this.nib) paint(pen, rings(this.nib, [0], 9), this.view)
    if (unit === null) return
    const copies = Array.from({length: scene.units.length / 2 / this.units}, (_, copy) => unit + copy * this.units)
    const radius = scene.inputs ? 10 : Math.max((0.5 * this.view.scale) / this.view.pt, 6)
    paint(pen, rings(scene.units, copies, radius), this.view)
  }

  targetAt({offsetX, offsetY}) {
    if (!this.view) return null
    const [x, y] = this.view.unplace(offsetX, offsetY)
    const away = (atX, atY) => Math.hypot(atX - x, atY - y)
    const {units, inputs} = this.scene
    const [unit, input] = [nearest(units, away), nearest(this.explaining ? null : inputs, away)]
    const reach = inputs ? REACH_PX / this.view.scale : 0.72
    // A trained unit often sits right on its input, and is drawn on top.
    if (input.cost < Math.min(unit.cost - 3 / this.view.scale, reach)) return ["input", input.index]
    return unit.cost < reach ? ["unit", unit.index % this.units] : null
  }

  // Moves to the nearest unit that lies in the given direction.
  walk(across, down) {
    const xy = this.scene.units.subarray(0, 2 * this.units)
    if (!(this.walked < this.units)) return (this.walked = 0)
    const [x, y] = xy.subarray(2 * this.walked)
    const {index} = nearest(xy, (atX, atY) => {
      const ahead = (atX - x) * across + (atY - y) * down
      return ahead > 1e-6 ? ahead + 2 * Math.abs((atX - x) * down + (atY - y) * across) : Infinity
    })
    return (this.walked = index < 0 ? this.walked : index)
  }
}
