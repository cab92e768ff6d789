// Fills a Bokeh chart of charts.py from the frames.

import {embed} from "../../runtime/bokeh.js"
import {subscribe} from "../../ui/readouts.js"

// Repainting a plot with axes takes as long as several frames, so a run does that only when it shows.
const RUNNING_GAP_MS = 500
const VISIBLE_SHARE = 0.02

function columns(rows = [], until) {
  const data = {step: [], left: [], right: []}
  for (let at = 0; at < rows.length && rows[at] <= until; at += 3) {
    data.step.push(rows[at])
    data.left.push(rows[at + 1])
    data.right.push(rows[at + 2])
  }
  return data
}

function fill(plot, curves, until, step, horizon, rightEnd) {
  const tables = [0, 1].map((run) => columns(curves[run], until))
  const highest = (side) => 1.05 * Math.max(0, ...tables.flatMap((table) => table[side]).filter(Number.isFinite)) || 1
  plot.x_range.setv({end: horizon})
  plot.y_range.setv({end: highest("left")})
  plot.extra_y_ranges.right.setv({end: rightEnd ?? highest("right")})
  tables.forEach((table, run) => (plot.renderers[2 * run].data_source.data = table))
  for (const side of ["left", "right"]) {
    plot[side][0].visible = tables.some((table) => table[side].some(Number.isFinite))
  }
  plot.center[0].location = step
}

export function render({model, el}) {
  const {plot, ready, remove} = embed(model.esm_constants[model.shows], el)
  let last = {}
  const show = ({curves}) => {
    if (!curves) return
    const {step, running, horizon, factors, errors} = curves
    const time = performance.now()
    const alike = factors === last.factors && Math.abs(step - last.step) < VISIBLE_SHARE * horizon
    if (running ? alike || time - last.time < RUNNING_GAP_MS : curves === last.curves) return
    last = {time, step, factors, curves}
    if (model.shows === "factors") fill(plot, factors, horizon, step, horizon)
    else fill(plot, errors, step, step, horizon, 1.05)
  }
  ready.then(() => subscribe(model, show))
  model.on("remove", remove)
}
