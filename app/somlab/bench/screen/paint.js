// Paints the marks of views/scene.py on a canvas.

const TURN = 2 * Math.PI
const scratch = document.createElement("canvas")

// Where a scene lies on a canvas of the given size: centered, and as large as fits.
export function fit({box: [left, top, right, bottom]}, width, height) {
  const scale = Math.min(width / (right - left), height / (bottom - top))
  const x0 = (width - scale * (left + right)) / 2
  const y0 = (height - scale * (top + bottom)) / 2
  return {
    scale,
    pt: (scale * Math.max(right - left, bottom - top)) / 500,
    at: (xy, index) => [x0 + scale * xy[2 * index], y0 + scale * xy[2 * index + 1]],
    unplace: (x, y) => [(x - x0) / scale, (y - y0) / scale],
  }
}

function colorOf(paint, index) {
  if (typeof paint === "string") return paint
  const count = paint.length / 3
  return `rgb(${paint[index]} ${paint[count + index]} ${paint[2 * count + index]})`
}

function eachPlace({xy}, view, draw) {
  for (let index = 0; index < xy.length / 2; index++) draw(...view.at(xy, index), index)
}

const PAINTERS = {
  Raster(pen, {box, columns, rgb}, view) {
    const count = rgb.length / 3
    const image = new ImageData(columns, count / columns)
    for (let from = 0, to = 0; from < count; from++, to += 4) {
      image.data[to] = rgb[from]
      image.data[to + 1] = rgb[count + from]
      image.data[to + 2] = rgb[2 * count + from]
      image.data[to + 3] = 255
    }
    if (scratch.width !== image.width || scratch.height !== image.height) {
      Object.assign(scratch, {width: image.width, height: image.height})
    }
    scratch.getContext("2d").putImageData(image, 0, 0)
    const [left, top] = view.at(box, 0)
    const [right, bottom] = view.at(box, 1)
    pen.imageSmoothingEnabled = false
    pen.drawImage(scratch, left, top, right - left, bottom - top)
  },

  Tiles(pen, mark, view) {
    const {corners} = mark
    const scale = view.scale + 0.8 // overlapping a little hides the seams that smoothing leaves
    eachPlace(mark, view, (x, y, index) => {
      pen.beginPath()
      for (let at = 0; at < corners.length; at += 2) pen.lineTo(x + scale * corners[at], y + scale * corners[at + 1])
      pen.fillStyle = colorOf(mark.fill, index)
      pen.fill()
    })
  },

  Dots(pen, mark, view) {
    const radius = mark.radius_pt * view.pt
    Object.assign(pen, {strokeStyle: mark.stroke, lineWidth: mark.width_pt * view.pt})
    eachPlace(mark, view, (x, y, index) => {
      pen.beginPath()
      if (mark.diamond) {
        for (const [across, down] of [[1, 0], [0, 1], [-1, 0], [0, -1]]) pen.lineTo(x + radius * across, y + radius * down)
        pen.closePath()
      } else {
        pen.arc(x, y, radius, 0, TURN)
      }
      if (mark.fill) {
        pen.fillStyle = colorOf(mark.fill, index)
        pen.fill()
      }
      if (mark.stroke) pen.stroke()
    })
  },

  Lines(pen, {xy, pairs, stroke, width_pt, arrows}, view) {
    Object.assign(pen, {strokeStyle: stroke, lineWidth: width_pt * view.pt})
    pen.beginPath()
    for (let at = 0; at < pairs.length; at += 2) {
      const [x0, y0] = view.at(xy, pairs[at])
      const [x1, y1] = view.at(xy, pairs[at + 1])
      pen.moveTo(x0, y0)
      pen.lineTo(x1, y1)
      if (!arrows) continue
      const back = Math.atan2(y0 - y1, x0 - x1)
      const length = Math.min(7 * view.pt, Math.hypot(x1 - x0, y1 - y0))
      for (const angle of [back - 0.45, back + 0.45]) {
        pen.moveTo(x1, y1)
        pen.lineTo(x1 + length * Math.cos(angle), y1 + length * Math.sin(angle))
      }
    }
    pen.stroke()
  },

  Wedges(pen, mark, view) {
    eachPlace(mark, view, (x, y, index) => {
      const [radius, start, end] = mark.spans.subarray(3 * index, 3 * index + 3)
      pen.beginPath()
      pen.moveTo(x, y)
      pen.arc(x, y, radius * view.scale, TURN * (start - 0.25), TURN * (end - 0.25))
      pen.fillStyle = colorOf(mark.fill, index)
      pen.fill()
    })
  },

  Texts(pen, mark, view) {
    const size = mark.size * view.scale
    Object.assign(pen, {
      font: `500 ${size}px system-ui, "Liberation Sans", sans-serif`,
      textAlign: "center",
      textBaseline: "middle",
      fillStyle: "#1d2433",
      strokeStyle: "#fffd",
      lineWidth: size / 5,
    })
    eachPlace(mark, view, (x, y, index) => {
      const text = [mark.words[index], x, y, mark.widths[index] * view.scale]
      pen.strokeText(...text)
      pen.fillText(...text)
    })
  },
}

export function paint(pen, marks, view) {
  pen.lineCap = pen.lineJoin = "round"
  for (const mark of marks) PAINTERS[mark.kind](pen, mark, view)
}
