// The browser's side of gathering.py. Nothing of another tab's is sent until it is asked for.

import {sendFile} from "../runtime/messaging/script.js"
import {element} from "../ui/dom.js"
import {readAll} from "../work/database.js"
import {work} from "../work/document.js"
import {loaded} from "../work/work.js"

const NAME = "report name"

// What this report does not have, or has without the student's words.
function lacking({parts}) {
  return Object.entries(parts).filter(([key, {value}]) => {
    const own = work.parts[key]?.value
    return key.startsWith("report ") && key !== NAME && (!own || (value.words && !own.words))
  })
}

async function otherReports() {
  const all = await readAll("work").catch(() => [])
  const copied = new Set(all.map((other) => String(other.copied)))
  const isOther = ({id, saved, format}) => id !== work.id && format === work.format && !copied.has(String([id, saved]))
  return all.filter((other) => isOther(other) && lacking(other).length).sort((a, b) => b.saved - a.saved)
}

function row(model, other) {
  const [entries, name] = [lacking(other), other.parts[NAME]?.value ?? ""]
  const when = new Date(other.saved).toLocaleString(undefined, {dateStyle: "medium", timeStyle: "short"})
  const titles = entries.map(([, {value}]) => value.title || "Untitled").join("; ")
  const values = entries.map(([key, {value}]) => [key.slice("report ".length), value])
  const onclick = () => {
    sendFile(model, "gather", "", new Blob([JSON.stringify({name, entries: values})])).catch(() => {}) // Python says why
    item.remove()
  }
  const words = element("span", {}, element("small", {}, name ? `${name}, ${when}` : when), titles)
  const item = element("li", {}, words, element("button", {className: "button quiet", onclick}, "Add to this report"))
  return item
}

export function render({model, el}) {
  const list = element("ul")
  const show = async () => list.replaceChildren(...(await otherReports()).map((other) => row(model, other)))
  el.append(element("section", {className: "elsewhere callout"}, element("h3", {}, "Made in other tabs"), list))
  document.addEventListener("visibilitychange", show)
  model.on("remove", () => document.removeEventListener("visibilitychange", show))
  loaded.then(show)
}
