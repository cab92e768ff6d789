// Hands a file to the user.

import {element} from "../runtime/dom.js"
import {notify} from "./notices.js"

const LIFE_MS = 10 * 60_000 // a browser may first ask where to save

// Chromium takes a file from a plain-HTTP page for one that crossed the network, and holds back
// all but a few kinds. A sandboxed frame has no origin, so what it saves counts as made here.
// Other browsers need no frame, and Safari before 17 does not know `allow-downloads`.
const NEEDS_FRAME = !isSecureContext && navigator.userAgent.includes("Chrome/")

// The frame gets this function as text, so it can use nothing else of this module.
function save({name, blob}) {
  const href = URL.createObjectURL(blob)
  Object.assign(document.createElement("a"), {href, download: name}).click()
  return href
}

function saveFromFrame(file) {
  const srcdoc = `<script>onmessage = ({source, data}) => source === parent && (${save})(data)</script>`
  const frame = element("iframe", {sandbox: "allow-scripts allow-downloads", hidden: true, srcdoc})
  frame.onload = () => frame.contentWindow.postMessage(file, "*")
  document.body.append(frame)
  setTimeout(() => frame.remove(), LIFE_MS)
}

export function download(name, content) {
  // With no type, a phone would guess one and add its ending to the name.
  const file = {name, blob: new Blob([content], {type: "application/octet-stream"})}
  if (NEEDS_FRAME) saveFromFrame(file)
  else setTimeout(URL.revokeObjectURL, LIFE_MS, save(file))
  notify(`${name} is in your downloads.`)
}
