// The browser's side of ui/html.py.

import {copyLink, followLink} from "./address.js"
import {element, setText} from "../runtime/dom.js"
import {send} from "../runtime/messaging/script.js"
import {sendKept, sendKeptFile} from "../work/journal.js"
import {keepTyped, keptFile, keptTyped} from "../work/storage.js"
import {loaded} from "../work/work.js"
import {dismiss, notify} from "./notices.js"
import {isPhoto, plainPhoto} from "./photos.js"
import {subscribe} from "./readouts.js"
import {edits, replaceHtml, UNSENT} from "./redrawing.js"
import {limits} from "./tab.js"

async function upload(model, {do: action, limit = limits.upload, pixels, keepsJpeg}, file) {
  const megabytes = (bytes) => `${(bytes / 1e6).toLocaleString("en", {maximumFractionDigits: 2})} MB`
  if (pixels && (await isPhoto(file).catch(() => false))) {
    try {
      file = await plainPhoto(file, Number(pixels), keepsJpeg !== undefined)
    } catch {
      return notify(`The browser could not open the photo ${file.name}. It is damaged, too large for this device, or of a kind that this browser lacks: save it as JPEG or PNG.`, true)
    }
  }
  if (file.size > limit) {
    // Rounded up, so that a file just past the limit does not seem to meet it.
    notify(`${file.name} has ${megabytes(Math.ceil(file.size / 1e4) * 1e4)}, which is past the limit of ${megabytes(limit)}.`, true)
  } else {
    dismiss()
    await sendKeptFile(model, action, file.name, file)
      .catch((error) => error.name === "AbortError" || notify(`The browser could not read ${file.name}.`, true))
  }
}

// On the input itself, which may have left the page by the time that a file has been chosen.
function takeFiles(model, input) {
  input.onchange = async () => {
    for (const file of [...input.files]) await upload(model, input.dataset, file)
    input.value = "" // so that the same file can be chosen again
  }
}

const forwarding = new WeakSet() // Panel renders an element again when its slots change

function forwardEvents(model, el) {
  if (forwarding.has(el)) return
  forwarding.add(el)
  const act = (how, {dataset}, ...values) =>
    how(model, dataset.do, ...("value" in dataset ? [dataset.value] : []), ...values)
  el.addEventListener("click", (event) => {
    if (event.target.matches("[data-copy-link]")) {
      const hidden = [...el.querySelectorAll("[name=hide]:checked")].map((box) => box.value)
      const {dataset} = event.target
      copyLink({hidden, site: dataset.copyLink, atStepZero: "atStepZero" in dataset, asFrame: "asFrame" in dataset})
    }
    const target = event.target.closest("button[data-do], a[data-do], a[data-go]")
    if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return
    event.preventDefault()
    if (target.matches("a")) scrollTo(0, 0) // it leads to another page
    if ("go" in target.dataset) return followLink(target.search)
    if (event.detail > 1 && "once" in target.dataset) return
    if (target.dataset.confirm && !confirm(target.dataset.confirm)) return
    const box = el.getRootNode().getElementById(target.dataset.send)
    if (box) upload(model, target.dataset, new File([box.value], box.ariaLabel))
    else act(send, target)
  })
  const report = (control) =>
    edits.set(control, act(sendKept, control, control.type === "checkbox" ? control.checked : control.value))
  const reportUnsent = ({target}) => edits.get(target) === UNSENT && report(target)
  el.addEventListener("input", ({target}) => {
    if (!target.dataset.do || target.type === "file") return
    if ("live" in target.dataset) report(target)
    else edits.set(target, UNSENT)
  })
  el.addEventListener("change", reportUnsent)
  // A box that took its text over from the one it replaced fires no change.
  el.addEventListener("focusout", reportUnsent)
  el.addEventListener("keyup", (event) => event.key === "Enter" && reportUnsent(event))
  el.addEventListener("toggle", ({target}) => target.dataset.do && act(send, target, target.open), true)
}

// A box whose text the server never needs until it is sent.
async function keepBox(box) {
  box.addEventListener("input", () => keepTyped(box.id, box.value))
  await loaded
  const kept = await keptTyped(box.id)
  box.value ||= kept ?? ""
}

async function showKeptFile(image) {
  const bytes = await keptFile(image.dataset.file)
  if (!bytes) return image.replaceWith(element("p", {className: "callout"}, "The browser no longer has this picture."))
  image.onload = () => URL.revokeObjectURL(image.src)
  image.src = URL.createObjectURL(new Blob([bytes], {type: "image/png"}))
}

export function render({model, el}) {
  const hide = () => {
    for (const part of el.querySelectorAll("[data-part]")) {
      part.hidden = model.hidden_parts.includes(part.dataset.part)
    }
  }
  let [readouts, inputs] = [[], []]
  const showReadouts = subscribe(model, (latest) => {
    for (const target of readouts) setText(target, latest[target.dataset.readout] ?? "")
    for (const target of inputs) target.classList.toggle("current", target.dataset.input === latest.input)
  })
  const show = () => {
    replaceHtml(el, ...model.edition)
    ;[readouts, inputs] = ["[data-readout]", "[data-input]"].map((selector) => el.querySelectorAll(selector))
    showReadouts()
    el.querySelectorAll("input[type=file][data-do]").forEach((input) => takeFiles(model, input))
    el.querySelectorAll("[data-keep]").forEach(keepBox)
    el.querySelectorAll("img[data-file]").forEach(showKeptFile)
    model.get_child("slots").forEach((child, index) => {
      el.querySelector(`[data-slot="${model.slot_names[index]}"]`)?.append(child)
    })
    hide()
  }
  show()
  model.on("edition", () => {
    show()
    el.querySelector("[autofocus]")?.focus()
  })
  model.on("hidden_parts", hide)
  forwardEvents(model, el)
}
