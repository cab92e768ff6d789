// The browser's side of the PNG, the SVG and the GIF: it paints, since it has the fonts for every alphabet.

import {sendFile} from "../../runtime/messaging/script.js"
import {Wait} from "../../runtime/messaging/waits.js"
import {download} from "../../ui/downloads.js"
import {decode} from "../streaming/decoding.js"
import {Poster} from "./poster.js"

const PICTURE_SIDE = 1000
const FIGURE_SIDE = 600
const FIGURE_EM = 23 // a report prints its figures small
const GIF_SIDE = 420
const PATIENCE_MS = 10_000

const atStep = (about, step) => `${about} Step ${step.toLocaleString("en")}.`

// An SVG arc that ends where it began is not drawn, so a whole pie leaves a gap too small to see.
function withGaps(mark) {
  if (mark.kind !== "wedges") return mark
  return {...mark, end_angle: mark.end_angle.map((end, at) => Math.max(end, mark.start_angle[at] - 1.9995 * Math.PI))}
}

const forSvg = (scene) => ({...scene, marks: scene.marks.slice(0, scene.marks.length - scene.selection_marks).map(withGaps)})

// What the panes show, zoom and all. The step is the screen's, which may be behind the server's.
async function paintPanes(about, {panes, step, look}, side, em, isSvg = false) {
  const pictures = panes.map(({scene, zoom, difference}) => ({scene: isSvg ? forSvg(scene) : scene, zoom: zoom?.state, difference: difference.textContent}))
  // A zoomed map fills its pane, of which a square would cut the ends off.
  const [across, down] = panes.find(({zoom}) => zoom?.state.factor > 1)?.size ?? [1, 1]
  const poster = new Poster(look, side, em, Math.round((side * down) / across), isSvg)
  const blob = await poster.toBlob(atStep(about, step), pictures)
  await poster.remove()
  return blob
}

export async function savePicture({name, about, kind}, screen) {
  download(`${name}-step-${screen.step}.${kind}`, await paintPanes(about, screen, PICTURE_SIDE, undefined, kind === "svg"))
}

// For the report, whose numbers are those of `step`. A map that has just stopped is not there yet.
export async function paintFigure({about, step, number}, screen) {
  const deadline = performance.now() + PATIENCE_MS
  while (screen.step !== step && performance.now() < deadline) await new Promise(requestAnimationFrame)
  const png = screen.step === step ? await paintPanes(about, screen, FIGURE_SIDE, FIGURE_EM) : new Blob()
  await sendFile(screen.model, "figure", number, png).catch(() => {}) // called off
}

// Sends the frames back as one PNG file after another.
export async function paintMovie({name, about, differences, frames}, {model, look}) {
  const [poster, wait] = [new Poster(look, GIF_SIDE), new Wait(`Painting ${name}`)]
  const decoded = await decode(frames)
  const stills = []
  let canceled = false
  wait.canceled.then(() => (canceled = true))
  for (const {step, scenes} of decoded) {
    if (canceled) break
    const pictures = scenes.map((scene, at) => ({scene, difference: differences[at] ?? ""}))
    stills.push(await poster.toBlob(atStep(about, step), pictures))
    wait.show(stills.length / decoded.length)
  }
  wait.end()
  await poster.remove()
  if (!canceled) await sendFile(model, "stills", name, new Blob(stills)).catch(() => {}) // called off
}
