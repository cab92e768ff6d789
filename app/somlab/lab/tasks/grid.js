// Paints the scenes of grid_figure.py as one picture, which is both shown and saved.

import {Poster} from "../../bench/sharing/poster.js"
import {decode} from "../../bench/streaming/decoding.js"
import {listen, send, sendFile} from "../../runtime/messaging/script.js"
import {element} from "../../runtime/dom.js"
import {download} from "../../ui/downloads.js"

const SIDE = 420
const EM = 20 // large, since the page shows the picture smaller

async function paint({scenes, look, heading, across}) {
  const [frame] = await decode(scenes)
  const poster = new Poster(look, SIDE, EM)
  const blob = await poster.toBlob(heading, frame.scenes.map((scene) => ({scene, difference: ""})), across)
  await poster.remove()
  return blob
}

export function render({model, el}) {
  const image = element("img", {hidden: true})
  let painting = null
  const clear = () => {
    painting = null
    image.hidden = true
    URL.revokeObjectURL(image.src)
  }
  listen(model, {
    clear,
    paint: async (message) => {
      const mine = (painting = paint(message))
      const blob = await mine
      if (painting !== mine) return
      Object.assign(image, {src: URL.createObjectURL(blob), alt: message.heading, hidden: false})
      image.style = `display: block; width: 100%; min-width: ${180 * message.across}px; max-width: ${300 * message.across}px`
      image.onload = () => message.reveal && image.scrollIntoView({block: "nearest", inline: "start"})
    },
    report: async () => painting && sendFile(model, "figure", "the grid", await painting).catch(() => {}), // called off
    save: async ({name}) => painting && download(name, await painting),
  })
  model.on("remove", clear)
  el.append(element("div", {className: "scrolls", tabIndex: 0, role: "group", ariaLabel: "The figure"}, image))
  send(model, "hello")
}
