// Fills the Bokeh charts of bench/charts.py.

const RUNNING_GAP_MS = 500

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
  const highest = (side) => 1.05 * Math.max(...tables.flatMap((table) => table[side])) || 1
  plot.x_range.setv({end: horizon})
  plot.y_range.setv({end: highest("left")})
  plot.extra_y_ranges.right.setv({end: rightEnd ?? highest("right")})
  tables.forEach((table, run) => (plot.renderers[2 * run].data_source.data = table))
  plot.center[0].location = step
}

export class Charts {
  #drawn = 0

  constructor({document, charts}) {
    ;[this.factors, this.errors] = charts.map((id) => document.get_model_by_id(id))
  }

  show(step, {running, horizon, factors, errors}) {
    if (running && performance.now() - this.#drawn < RUNNING_GAP_MS) return
    this.#drawn = performance.now()
    fill(this.factors, factors, horizon, step, horizon)
    fill(this.errors, errors, step, step, horizon, 1.05)
  }
}
