// Work that closed tabs left in this browser: it is offered, never opened unasked, and can be cleared.

import {element} from "../ui/dom.js"
import {notify} from "../ui/notices.js"
import {readAll} from "./database.js"
import {eraseDocuments, hasSubstance, switchTo, work} from "./document.js"

const ANSWER_MS = 400
const MOST_NAMED = 3

// Open tabs answer with their document's id.
const otherTabs = new BroadcastChannel("somlab work")
const open = new Set()
otherTabs.onmessage = ({data}) => (data === "?" ? otherTabs.postMessage(work.id) : open.add(data))

async function leftBehind() {
  open.clear()
  otherTabs.postMessage("?")
  await new Promise((resolve) => setTimeout(resolve, ANSWER_MS))
  const all = await readAll("work").catch(() => [])
  const closed = all.filter(({id, format}) => id !== work.id && !open.has(id) && format === work.format)
  const copied = new Set(all.map((other) => String(other.copied)))
  const worthOffering = (other) => hasSubstance(other) && !copied.has(String([other.id, other.saved]))
  return {closed, offered: closed.filter(worthOffering).sort((a, b) => b.saved - a.saved)}
}

function button(words, onclick, className = "button quiet") {
  return element("button", {className, onclick}, words)
}

function entry(other) {
  const things = [...new Set(Object.values(other.parts).map((part) => part.about).filter(Boolean))]
  const named = things.length > MOST_NAMED ? [...things.slice(0, MOST_NAMED), "and more"] : things
  const when = new Date(other.saved).toLocaleString(undefined, {dateStyle: "medium", timeStyle: "short"})
  const words = element("span", {}, element("small", {}, when), " ", named.join("; ") || "What you typed")
  return element("li", {}, words, button("Open", () => switchTo(other)))
}

export class Offer {
  constructor(el) {
    this.card = element("section", {className: "offer card stack", ariaLabel: "Earlier work", hidden: true})
    const earlier = button("Earlier work", async () => (await this.show()) || notify("This browser holds no earlier work."))
    const note = element("span", {}, "Your work is kept in this browser alone.")
    el.append(this.card, element("p", {className: "keeping"}, note, earlier, button("Clear my work", clearAll)))
  }

  async show() {
    const {closed, offered} = await leftBehind()
    const hide = () => (this.card.hidden = true)
    const clear = () => eraseDocuments(closed).then(hide).then(() => notify("The earlier work is cleared from this browser."))
    this.card.replaceChildren(
      element("h2", {}, "Earlier work in this browser"),
      element("ul", {}, ...offered.map(entry)),
      element("div", {className: "row"}, button("Clear it from this computer", clear), button("Not now", hide)),
    )
    this.card.hidden = !offered.length
    return offered.length > 0
  }
}

async function clearAll() {
  if (!confirm("Clear the work of this tab, and all earlier work, from this browser?")) return
  await eraseDocuments([work, ...(await leftBehind()).closed])
  switchTo(null)
}
