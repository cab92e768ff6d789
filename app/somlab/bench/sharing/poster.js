// Scenes side by side in one picture, with their words: the PNG, the SVG and each frame of the GIF.

import {svgPen} from "../../runtime/bokeh.js"
import {element} from "../../runtime/dom.js"
import {Figure, fit} from "../../views/output/figure.js"

const FONT = 'system-ui, "Liberation Sans", sans-serif'

// Lays words and swatches out in lines, like a paragraph.
class Flow {
  constructor(pen, em, left, top, width) {
    Object.assign(this, {pen, em, left, width, x: left, y: top})
  }

  #room(width) {
    if (this.x > this.left && this.x + width > this.left + this.width) this.newLine()
    const start = this.x
    this.x += width + 0.3 * this.em
    return start
  }

  newLine() {
    if (this.x > this.left) [this.x, this.y] = [this.left, this.y + 1.4 * this.em]
    return this.y
  }

  write(text, color, weight = 400) {
    Object.assign(this.pen, {fillStyle: color, font: `${weight} ${this.em}px ${FONT}`, textBaseline: "top"})
    const widthOf = (words) => this.pen.measureText(words.join(" ")).width
    const words = text.split(" ").filter(Boolean)
    while (words.length) { // a line at a time, so that an SVG has whole phrases to edit
      if (this.x + widthOf(words.slice(0, 1)) > this.left + this.width) this.newLine()
      let count = 1
      while (count < words.length && this.x + widthOf(words.slice(0, count + 1)) <= this.left + this.width) count++
      const line = words.splice(0, count)
      this.pen.fillText(line.join(" "), this.#room(widthOf(line)), this.y, this.width)
    }
  }

  // `colors` run from left to right. The words after it stay on its line.
  swatch(colors, width, words, color) {
    this.pen.font = `${this.em}px ${FONT}`
    const x = this.#room(width + this.pen.measureText(words).width + this.em)
    const gradient = this.pen.createLinearGradient(x, 0, x + width, 0)
    colors.forEach((stop, at) => gradient.addColorStop(at / Math.max(colors.length - 1, 1), stop))
    this.pen.fillStyle = gradient
    this.pen.fillRect(x, this.y, width, this.em)
    this.pen.fillStyle = color
    this.pen.fillText(words, x + width + 0.3 * this.em, this.y, this.width - width)
  }
}

export class Poster {
  // Each map is `side` pixels wide. They are drawn by a Bokeh figure that lies off the screen.
  constructor(look, side, em = Math.round(Math.max(side / 40, 13)), height = side, isSvg = false) {
    Object.assign(this, {look, side, em, height, isSvg})
    this.holder = element("div", {style: `position: fixed; top: 0; right: 200vw; width: ${side}px; height: ${height}px`})
    document.body.append(this.holder)
    this.figure = new Figure(look.figure, this.holder, isSvg)
  }

  async remove() {
    await this.figure.remove()
    this.holder.remove()
  }

  // `pictures` have a `scene`, the words on what sets it apart (`difference`), and maybe a `zoom`.
  async toBlob(heading, pictures, across = pictures.length) {
    const {side, height, em} = this
    const maps = []
    for (const {scene, zoom} of pictures) {
      this.figure.show(scene.marks, fit(scene.box, [side, height], zoom), [side, height])
      maps.push(await this.figure.toImage())
    }
    const width = across * (side + em) + em
    const newPen = (height) => (this.isSvg ? svgPen(width, height) : element("canvas", {width, height}).getContext("2d"))
    const compose = (pen) => this.#compose(pen, width, heading, pictures, maps, across)
    const whole = Math.ceil(compose(newPen(1))) // the first time is for its height
    const pen = Object.assign(newPen(whole), {fillStyle: "white"})
    pen.fillRect(0, 0, width, whole)
    compose(pen)
    if (!this.isSvg) return new Promise((resolve) => pen.canvas.toBlob(resolve))
    pen.get_svg().setAttribute("viewBox", `0 0 ${width} ${whole}`) // so that it scales
    return new Blob([pen.get_serialized_svg()])
  }

  #compose(pen, width, heading, pictures, maps, across) {
    const {em, look} = this
    const first = new Flow(pen, em, em, em, width - 2 * em)
    first.write(heading, look.muted)
    let bottom = first.newLine()
    for (let at = 0; at < pictures.length; at += across) {
      bottom = this.#composeLine(pen, bottom, pictures.slice(at, at + across), maps.slice(at, at + across))
    }
    return bottom
  }

  #composeLine(pen, above, pictures, maps) {
    const {side, height, em, look} = this
    const columns = (top, write) => Math.max(...pictures.map((picture, at) => {
      const flow = new Flow(pen, em, em + at * (side + em), top, side)
      write(flow, picture)
      return flow.newLine()
    }))
    const top = columns(above + em / 2, (flow, {scene, difference}) => {
      flow.write(scene.title, look.ink, 700)
      flow.write(difference, look.ink)
    })
    maps.forEach((map, at) => pen.drawImage(map, 1, 1, side, height, em + at * (side + em), top, side, height))
    return em / 2 + columns(top + height + em / 2, (flow, {scene: {legend, ramp, caption}}) => {
      for (const [color, meaning] of legend) flow.swatch([color], em, meaning, look.ink)
      if (ramp.length) {
        flow.write(ramp[0], look.ink)
        flow.swatch(look.heat, 9 * em, ramp[1], look.ink)
      }
      flow.newLine()
      flow.write(caption, look.muted)
    })
  }
}
