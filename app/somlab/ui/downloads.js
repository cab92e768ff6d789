// Hands a file to the user.

import {element} from "./dom.js"
import {notify} from "./notices.js"

export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]))
  element("a", {href, download: name}).click()
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
  notify(`${name} is in your downloads.`)
}
