// The map's panes, timeline and status line, fed by the frame channel.

import {setAddress} from "../../ui/address.js"
import {paintFigure, paintMovie, savePicture} from "../sharing/pictures.js"
import {element, setText} from "../../runtime/dom.js"
import {listenToKeys} from "./keys.js"
import {ask, listen, paced, send} from "../../runtime/messaging/script.js"
import {sendKept} from "../../work/journal.js"
import {Pane} from "./pane.js"
import {Playback} from "../streaming/playback.js"
import {publish} from "../../ui/readouts.js"
import {Timeline} from "./timeline.js"

const TAPPED_TOOLTIP_MS = 4000 // a finger cannot move off a unit, as a mouse does

// For a row that is too narrow for both pictures. A swipe would turn input space, so this is surer.
function swapButton(row) {
  const isAtSecond = () => row.scrollLeft > (row.scrollWidth - row.clientWidth) / 2
  const onclick = () => row.scrollTo({left: isAtSecond() ? 0 : row.scrollWidth, behavior: "smooth"})
  const button = element("button", {className: "swap", ariaLabel: "Show the other picture", onclick})
  row.onscroll = () => button.classList.toggle("back", isAtSecond())
  return button
}

class Screen {
  panes = []
  target = null // [pane, kind, index] of what is pointed at
  #tooltipTimer

  constructor(model, el) {
    this.model = model
    this.look = model.esm_constants
    this.act = (...message) => send(model, ...message)
    this.ask = (...message) => ask(model, ...message)
    this.sendPointer = paced(model, "point")
    this.row = element("div", {className: "panes"})
    this.timeline = new Timeline({seek: paced(model, "seek"), back: () => this.act("back")})
    this.status = element("p", {role: "status"})
    this.progress = element("progress", {max: 1, ariaLabel: "Replay"})
    const cancel = element("button", {className: "button quiet", onclick: () => this.act("stop")}, "Cancel")
    this.replaying = element("div", {className: "row", hidden: true}, "Replaying", this.progress, cancel)
    this.tooltip = element("div", {className: "tooltip", role: "status", hidden: true})
    const line = element("div", {className: "line"}, this.status, this.replaying)
    el.append(this.row, this.timeline.el, line, swapButton(this.row), this.tooltip)
  }

  show({step, scenes, readouts, event, summary}) {
    this.step = step
    while (this.panes.length > scenes.length) this.panes.pop().remove()
    while (this.panes.length < scenes.length) this.addPane()
    const setting = String([summary.subject, summary.units, summary.stage])
    if (setting !== this.setting && this.target) this.point(null) // what was pointed at has gone
    this.setting = setting
    if (summary.pointed !== this.pointed) this.describe((this.pointed = summary.pointed), false)
    const captions = summary.explaining ? [] : summary.captions
    const draggable = this.model.drags && summary.draggable
    scenes.forEach((scene, at) => this.panes[at].show(scene, {...summary, draggable, units: summary.units[at]}, captions[at] ?? ""))
    this.row.classList.toggle("paired", summary.captions.length > 1 || summary.explaining || summary.probe !== "")
    this.row.classList.toggle("worded", !summary.explaining && scenes[0].marks.some((mark) => "text" in mark))
    this.reveal(summary)
    this.timeline.show(step, summary)
    this.replaying.hidden = summary.goal === null
    if (summary.goal) this.progress.value = step / summary.goal
    this.status.ariaLive = summary.running && event ? "off" : "polite"
    setText(this.status, summary.goal === null ? [event, summary.probe, summary.status, summary.sample].join(" ").trim() : "")
    const {running, horizon, factors, errors} = summary
    publish({...readouts, ...summary.readouts, curves: {step, running, horizon, factors, errors}})
    if (summary.address) setAddress(summary.address, summary.goal ?? step, summary.running)
  }

  // On a phone, the control that asks for a stage or finds a row is far from the map.
  reveal({stage, found}) {
    const isNews = (stage !== null && stage !== this.stage) || (found !== null && found !== this.found)
    Object.assign(this, {stage, found})
    if (isNews) this.bringIntoSight()
  }

  bringIntoSight() {
    const {top} = this.row.getBoundingClientRect()
    const isNarrow = matchMedia("(max-width: 800px)").matches
    if (isNarrow || top < 0) this.row.scrollIntoView()
  }

  addPane() {
    const at = this.panes.length
    const located = (target) => target && [at, ...target]
    const sendZoom = paced(this.model, "zoom")
    const pane = new Pane({
      point: (target, x, y) => this.point(located(target), x, y),
      pick: (target, place) => this.act("pick", located(target), place),
      draw: (places) => sendKept(this.model, "draw", places),
      drag: (...message) => this.ask("drag", at, ...message),
      zoomed: this.model.zooms && ((factor, window) => sendZoom(at, factor, window)),
      turn: (...degrees) => this.ask("turn", ...degrees),
    }, this.look)
    this.panes.push(pane)
    this.row.append(pane.el)
  }

  // A tap's tooltip leaves by itself, and at once if the finger goes anywhere but to a map.
  touched(isOnMap) {
    clearTimeout(this.#tooltipTimer)
    if (isOnMap) this.#tooltipTimer = setTimeout(() => this.point(null), TAPPED_TOOLTIP_MS)
    else this.point(null)
  }

  point(target, x, y) {
    this.place = [x, y]
    this.moveTooltip()
    if (String(target) === String(this.target)) return
    this.target = target
    this.sendPointer(target)
    if (!target) this.describe(null)
  }

  describe(pointed, repaint = true) {
    if (this.target && pointed?.of !== this.target.slice(1).join(" ")) return // the pointer has moved on
    if (!this.target) pointed = null
    for (const [at, pane] of this.panes.entries()) {
      pane.highlighted = (pointed?.pane ?? at) === at ? pointed ?? {} : {inputs: pointed.inputs}
      if (repaint) pane.repaint()
    }
    this.tooltip.hidden = !pointed || this.place[0] === undefined
    if (this.tooltip.hidden) return
    const values = pointed.values.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)])
    this.tooltip.replaceChildren(element("b", {}, pointed.title), element("dl", {}, ...values), pointed.note)
    this.moveTooltip()
  }

  moveTooltip() {
    const [x, y] = this.place
    const {offsetWidth: width, offsetHeight: height, style} = this.tooltip
    style.left = `${Math.max(x + 24 + width < innerWidth ? x + 24 : x - 24 - width, 4)}px`
    style.top = `${Math.max(Math.min(y + 24, innerHeight - height - 4), 4)}px`
  }
}

export function render({model, el}) {
  const screen = new Screen(model, el)
  const life = new AbortController()
  const {signal} = life
  const playback = new Playback(model, (frame) => signal.aborted || screen.show(frame))
  listen(model, {
    frames: (message) => playback.receive(message),
    pointed: ({pointed}) => screen.describe(pointed),
    reveal: () => screen.bringIntoSight(),
    picture: (message) => savePicture(message, screen),
    figure: (message) => paintFigure(message, screen),
    movie: (message) => paintMovie(message, screen),
  })
  const mayRewind = () => !model.css_classes.includes("no-timeline")
  listenToKeys({act: screen.act, ask: screen.ask, mayRewind}, signal)
  // Inputs that the page lists elsewhere carry their index in `data-input`.
  addEventListener("pointermove", (event) => {
    const [under] = event.composedPath()
    const listed = under.closest?.("[data-input]")
    if (listed) screen.point([0, "input", Number(listed.dataset.input)])
    else if (screen.target && !under.matches?.(".map")) screen.point(null)
  }, {signal})
  addEventListener("pointerup", (event) => {
    if (event.pointerType !== "mouse") screen.touched(event.composedPath()[0].matches?.(".map"))
  }, {signal})
  addEventListener("keydown", ({key}) => key === "Escape" && screen.panes.forEach((pane) => pane.drag.cancel()), {signal})
  addEventListener("scroll", () => screen.point(null), {signal})
  model.on("remove", () => {
    life.abort()
    for (const pane of screen.panes) pane.remove()
  })
  screen.act("hello")
}
