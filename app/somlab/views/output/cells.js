// The outlines of a `Cells` mark. Finding them in Python would double the server's cost of a frame.

const NOBODY = -1
const NEAR = 4 // a squared distance, in shares of the square for each unit
const SQUARE = [[0, 0], [1, 0], [1, 1], [0, 1]].map(([x, y]) => ({x, y, across: NOBODY}))

// What is left of a cell once a rival has taken its side. `across` is the unit beyond the side that
// starts at a corner.
function cut(corners, {x, y}, unit, rival) {
  const [dx, dy] = [x[rival] - x[unit], y[rival] - y[unit]]
  if (!dx && !dy) return rival < unit ? [] : corners // of units in one place, the first wins
  const beyond = (corner) => (corner.x - x[unit] - dx / 2) * dx + (corner.y - y[unit] - dy / 2) * dy
  if (corners.every((corner) => beyond(corner) <= 0)) return corners
  const kept = []
  corners.forEach((corner, at) => {
    const next = corners[(at + 1) % corners.length]
    const [here, there] = [beyond(corner), beyond(next)]
    if (here <= 0) kept.push(corner)
    if (here <= 0 === there <= 0) return
    const share = here / (here - there)
    const across = here <= 0 ? rival : corner.across
    kept.push({x: corner.x + share * (next.x - corner.x), y: corner.y + share * (next.y - corner.y), across})
  })
  return kept
}

// Near rivals go first. The cell is then so small that most others cannot reach it.
function cellOf(units, unit) {
  const {x, y} = units
  const squared = (atX, atY) => (atX - x[unit]) ** 2 + (atY - y[unit]) ** 2
  let [corners, reach] = [SQUARE, Infinity]
  for (const wantsNear of [true, false]) {
    for (let rival = 0; rival < x.length; rival++) {
      const apart = squared(x[rival], y[rival])
      if (apart > reach || apart < NEAR / x.length !== wantsNear) continue
      corners = cut(corners, units, unit, rival)
      reach = 4 * Math.max(0, ...corners.map((corner) => squared(corner.x, corner.y)))
    }
  }
  return corners
}

function bordersBetweenGroups(cells, groups) {
  const [x, y] = [[], []]
  cells.forEach((corners, unit) => corners.forEach((corner, at) => {
    if (corner.across < unit || groups[corner.across] === groups[unit]) return
    const next = corners[(at + 1) % corners.length]
    x.push(corner.x, next.x, NaN)
    y.push(corner.y, next.y, NaN)
  }))
  return {x, y}
}

// The same marks as `Cells.outlined` gives in marks.py.
export function outlined({x, y, fill_color, groups, side, border}) {
  const cells = Array.from(x, (_, unit) => cellOf({x, y}, unit))
  const drawn = cells.filter((corners) => corners.length)
  const colors = fill_color.filter((_, unit) => cells[unit].length)
  const [xs, ys] = ["x", "y"].map((axis) => drawn.map((corners) => corners.map((corner) => corner[axis])))
  const polygons = {kind: "polygons", xs, ys, fill_color: Object.assign(colors, {shape: [colors.length]}), ...side}
  return groups ? [polygons, {kind: "lines", ...bordersBetweenGroups(cells, groups), ...border}] : [polygons]
}
