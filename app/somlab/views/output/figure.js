// Fills the empty Bokeh plot of figure.py with a scene's marks, whatever their kinds.

import {colorArray, copyRenderer, embed, refill} from "../../runtime/bokeh.js"
import {element} from "../../runtime/dom.js"
import {outlined} from "./cells.js"

export const WHOLE = {factor: 1, x: 0.5, y: 0.5}

// Where a scene's box lies in a picture of this size: as large as fits, and then zoomed in on the
// place that `zoom` gives as shares of the box.
export function fit([left, top, right, bottom], [width, height], zoom = WHOLE) {
  const whole = Math.min(width / (right - left), height / (bottom - top))
  const scale = whole * zoom.factor
  const x0 = width / 2 - scale * (left + zoom.x * (right - left))
  const y0 = height / 2 - scale * (top + zoom.y * (bottom - top))
  return {
    scale,
    pt: (whole * Math.max(right - left, bottom - top)) / 500,
    toPixels: (x, y) => [x0 + scale * x, y0 + scale * y],
    toScene: (x, y) => [(x - x0) / scale, (y - y0) / scale],
  }
}

const isColumn = (given) => typeof given === "object" && given !== null

function column(given) {
  if (given.picks) {
    const {values, picks} = given
    const image = new Uint32Array(picks.length)
    for (let at = 0; at < picks.length; at++) image[at] = values[picks[at]]
    return column(Object.assign(image, {shape: picks.shape}))
  }
  if (given.pairs) {
    const {values, pairs} = given // the two ends of each line, and then a gap
    const path = new Float32Array(1.5 * pairs.length).fill(NaN)
    for (let end = 0; end < pairs.length; end++) path[end + (end >> 1)] = values[pairs[end]]
    return path
  }
  if (!(given instanceof Uint32Array)) return given
  return given.shape.length === 2 ? [colorArray(given)] : colorArray(given)
}

function inPixels(name, given, {pt, scale}) {
  if (name === "size" || name === "line_width") return given * pt
  if (name === "text_outline_width") return given * scale
  return name === "text_font_size" ? `${(given * scale).toFixed(2)}px` : given
}

function fill(renderer, {kind, ...properties}, placement) {
  const [columns, settings] = [{}, {}]
  for (const [name, given] of Object.entries(properties)) {
    if (isColumn(given)) columns[name] = column(given)
    settings[name] = isColumn(given) ? {field: name} : {value: inPixels(name, given, placement)}
  }
  refill(renderer, columns, settings)
}

const outlines = new WeakMap() // a mark that stays from frame to frame is worked out once

function asGlyphs(mark) {
  if (mark.kind !== "cells") return mark
  if (!outlines.has(mark)) outlines.set(mark, outlined(mark))
  return outlines.get(mark)
}

export class Figure {
  #copies = new Map() // of the declared renderers, as many as were needed so far
  #filledWith = new Map()
  #wanted = null

  // It covers `el`, which has to be positioned.
  constructor(declared, el, isSvg = false) {
    const holder = element("div", {inert: true, style: "position: absolute; inset: -1px"}) // less the plot's border
    el.append(holder)
    const {plot, ready, remove} = embed(declared, holder, isSvg)
    Object.assign(this, {plot, remove, declared: plot.renderers})
    plot.renderers = []
    this.ready = ready.then((view) => {
      this.view = view
      if (this.#wanted) this.show(...this.#wanted)
    })
  }

  show(marks, placement, size) {
    this.#wanted = [marks, placement, size]
    if (!this.view) return
    const [[left, top], [right, bottom]] = [placement.toScene(0, 0), placement.toScene(...size)]
    this.plot.x_range.setv({start: left, end: right})
    this.plot.y_range.setv({start: bottom, end: top})
    const renderers = []
    for (const mark of marks.flatMap(asGlyphs)) {
      for (const declared of this.declared.filter(({name}) => name === mark.kind)) {
        const renderer = this.#unusedCopy(declared, mark, renderers)
        const last = this.#filledWith.get(renderer)
        if (last?.mark !== mark || last.scale !== placement.scale) fill(renderer, mark, placement)
        this.#filledWith.set(renderer, {mark, scale: placement.scale})
        renderers.push(renderer)
      }
    }
    const shown = this.plot.renderers
    if (shown.length !== renderers.length || shown.some((it, at) => it !== renderers[at])) {
      this.plot.renderers = renderers
    }
  }

  // A renderer keeps its set of columns, since Bokeh derives further glyphs from it only once.
  #unusedCopy(declared, mark, used) {
    const key = `${declared.id} ${Object.keys(mark).filter((name) => isColumn(mark[name]))}`
    if (!this.#copies.has(key)) this.#copies.set(key, [])
    const copies = this.#copies.get(key)
    if (copies.every((copy) => used.includes(copy))) copies.push(copyRenderer(declared))
    return copies.find((copy) => !used.includes(copy))
  }

  // What was last shown, as a canvas of its own or as an SVG element.
  async toImage() {
    await this.ready
    await new Promise((resolve) => setTimeout(resolve)) // Bokeh takes in new data asynchronously
    return this.plot.output_backend === "svg" ? this.view.export("svg", false).ctx.get_svg() : this.view.export("png", false).canvas
  }
}
