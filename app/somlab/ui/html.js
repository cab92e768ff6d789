// The browser's side of ui/html.py.

import {copyLink} from "./address.js"
import {setText} from "./dom.js"
import {send} from "../runtime/script.js"
import {keptFile, save, sendKept, sendKeptFile, work} from "../work/document.js"
import {loaded} from "../work/work.js"
import {dismiss, notify} from "./notices.js"
import {barePixels, isPhoto} from "./photos.js"
import {subscribe} from "./readouts.js"
import {limits} from "./tab.js"

async function upload(model, {do: action, limit = limits.upload, pixels}, file) {
  const megabytes = (bytes) => `${(bytes / 1e6).toLocaleString("en", {maximumFractionDigits: 2})} MB`
  if (pixels && (await isPhoto(file).catch(() => false))) {
    try {
      file = await barePixels(file, Number(pixels))
    } catch {
      return notify(`The browser could not open the photo ${file.name}. It is damaged, or too large for this device.`, true)
    }
  }
  if (file.size > limit) {
    notify(`${file.name} has ${megabytes(file.size)}, which is past the limit of ${megabytes(limit)}.`, true)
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
      copyLink([...el.querySelectorAll("[name=hide]:checked")].map((box) => box.value), event.target.dataset.copyLink)
    }
    const target = event.target.closest("button[data-do], a[data-do]")
    if (!target || event.ctrlKey || event.metaKey) return
    event.preventDefault()
    if (target.matches("a")) scrollTo(0, 0) // it leads to another page
    if (event.detail > 1 && "once" in target.dataset) return
    if (target.dataset.confirm && !confirm(target.dataset.confirm)) return
    const box = el.getRootNode().getElementById(target.dataset.send)
    if (box) upload(model, target.dataset, new File([box.value], box.ariaLabel))
    else act(send, target)
  })
  for (const type of ["change", "input"]) {
    el.addEventListener(type, ({target}) => {
      if (!target.dataset.do || (type === "input") !== ("live" in target.dataset)) return
      if (target.type !== "file") act(sendKept, target, target.type === "checkbox" ? target.checked : target.value)
    })
  }
  el.addEventListener("toggle", ({target}) => target.dataset.do && act(send, target, target.open), true)
}

// A box whose text the server never needs until it is sent.
async function keepTyped(box) {
  await loaded
  box.value ||= work.typed[box.id] ?? ""
  box.addEventListener("input", () => {
    work.typed[box.id] = box.value
    save()
  })
}

async function showKeptFile(image) {
  image.onload = () => URL.revokeObjectURL(image.src)
  image.src = URL.createObjectURL(new Blob([await keptFile(image.dataset.file)], {type: "image/png"}))
}

function replaceHtml(el, html) {
  const identity = ({id, dataset}) => id || `${dataset.do} ${dataset.value}`
  const focused = el.getRootNode().activeElement
  const folds = [...el.querySelectorAll("details[id]")]
  const scrolled = [...el.querySelectorAll(".scrolls[id]")].map((box) => [box.id, box.scrollTop, box.scrollLeft])
  el.innerHTML = html
  const find = (id) => el.getRootNode().getElementById(id)
  for (const {id, open} of folds) find(id)?.toggleAttribute("open", open)
  for (const [id, top, left] of scrolled) find(id)?.scrollTo(left, top)
  if (!focused) return
  const successor = [...el.querySelectorAll("[id], [data-do]")].find((it) => identity(it) === identity(focused))
  successor?.focus({preventScroll: true})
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
    replaceHtml(el, model.html)
    ;[readouts, inputs] = ["[data-readout]", "[data-input]"].map((selector) => el.querySelectorAll(selector))
    showReadouts()
    el.querySelectorAll("input[type=file][data-do]").forEach((input) => takeFiles(model, input))
    el.querySelectorAll("[data-keep]").forEach(keepTyped)
    el.querySelectorAll("img[data-file]").forEach(showKeptFile)
    model.get_child("slots").forEach((child, index) => {
      el.querySelector(`[data-slot="${model.slot_names[index]}"]`)?.append(child)
    })
    hide()
  }
  show()
  model.on("html", () => {
    show()
    el.querySelector("[autofocus]")?.focus()
  })
  model.on("hidden_parts", hide)
  forwardEvents(model, el)
}
