// The address bar follows the run. Only going to another page or screen adds to the history.

import {element} from "../runtime/dom.js"
import {notify} from "./notices.js"
import {noteViewpoint} from "./viewpoint.js"

// Safari refuses more than 100 rewrites in 30 seconds.
const SHORTEST_GAP_MS = 350
const RUNNING_GAP_MS = 1000

let query = null
let step = 0
let lastWritten = 0
let timer
let navigate
// On a visit to the teacher's place, the student's own address.
let home = homeInAddress()
let restoreViewpoint = () => {}
let left = null // the same, between the end of a visit and the step back in the history

function homeInAddress() {
  const search = location.search.replace(/[?&]visit=\w*$/, "")
  return search === location.search ? null : {query: search.slice(1)}
}

const hiddenBy = (url) => url.searchParams.get("hide")?.split(",") ?? []
// Pages write their own addresses and know nothing of the header.
const hiddenForGood = hiddenBy(new URL(location.href)).filter((part) => part === "header")

let isSlide = false
export const keepSlide = () => (isSlide = true)

function link(alsoHidden = [], atStep = step) {
  const url = new URL(location.href)
  if (query !== null) url.search = [query, atStep && `step=${atStep}`, isSlide && "slide=1"].filter(Boolean).join("&")
  const parts = new Set([...hiddenBy(url), ...hiddenForGood, ...alsoHidden])
  if (parts.size === hiddenBy(url).length) return url
  const others = url.search.slice(1).split("&").filter((pair) => !pair.startsWith("hide="))
  url.search = [...others, `hide=${[...parts]}`].join("&")
  return url
}

export function write() {
  clearTimeout(timer)
  if (home || link().href === location.href) return
  lastWritten = performance.now()
  history.replaceState(null, "", link())
}

function writeWithin(gap) {
  clearTimeout(timer)
  const wait = lastWritten + gap - performance.now()
  if (wait > 0) timer = setTimeout(write, wait)
  else write()
}

function isElsewhere(newQuery) {
  const [here, there] = [query ?? "", newQuery].map((it) => new URLSearchParams(it))
  return ["page", "screen"].some((key) => here.has(key) && there.has(key) && here.get(key) !== there.get(key))
}

// Late word from a page or a screen that has been left is ignored.
export function setAddress(newQuery, newStep = 0, running = false) {
  if (isElsewhere(newQuery)) return
  query = newQuery
  step = newStep
  writeWithin(running ? RUNNING_GAP_MS : SHORTEST_GAP_MS)
}

export function pushAddress(newQuery) {
  write()
  query = newQuery
  step = 0
  if (!home) history.pushState(null, "", link())
}

export function leaveFor(newQuery) {
  if (home) [home, query] = [null, null] // or the visit's address would be written first
  pushAddress(newQuery)
}

// The page is swapped before `beginVisit` arrives, so this comes a round trip earlier.
export function prepareVisit() {
  if (!home) restoreViewpoint = noteViewpoint()
}

// However often the teacher moves on, a visit is one entry in the history.
export function beginVisit(id, newQuery) {
  if (!home) {
    write()
    home = {query: location.search.slice(1)}
    history.pushState({followsHome: true}, "")
  }
  history.replaceState(history.state, "", `?${home.query}&visit=${id}`)
  query = newQuery
  step = 0
}

export function endVisit() {
  if (!home) return
  const {query: own} = home
  returnHome()
  if (history.state?.followsHome) history.back()
  else {
    left = null
    history.replaceState(null, "", `?${own}`)
  }
}

function returnHome() {
  restoreViewpoint()
  restoreViewpoint = () => {}
  ;[left, home, query, step] = [home, null, null, 0]
}

// A link to the page that is open only needs following if it says more than the page's name.
export function followLink(search) {
  const newQuery = search.slice(1)
  if (!home && newQuery === `page=${link().searchParams.get("page")}`) return
  leaveFor(newQuery)
  navigate(newQuery)
}

// `then` gets the query of each place that a link, Back or Forward leads to.
// `goHome` is called in its place when Back ends a visit.
export function onNavigation(then, goHome) {
  navigate = then
  addEventListener("popstate", () => {
    clearTimeout(timer)
    const isHome = location.search.slice(1) === (home ?? left)?.query
    if (isHome && home) returnHome()
    ;[home, left] = [homeInAddress(), null]
    query = location.search.slice(1)
    step = 0
    // The student's own page is as they left it, and must not be opened anew from its address.
    if (isHome) goHome()
    else navigate(query)
  })
}

// navigator.clipboard is missing on plain HTTP, which is how a class reaches the teacher. The older
// command needs a selection in Safari before 18.
function copy(text) {
  let focused = document.activeElement
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement
  const box = element("textarea", {value: text, readOnly: true, style: "position: fixed; top: 0; opacity: 0; font-size: 16px"})
  document.body.append(box)
  box.focus({preventScroll: true})
  box.setSelectionRange(0, text.length)
  const copied = document.execCommand("copy")
  box.remove()
  focused?.focus({preventScroll: true})
  return copied
}

function frameHtml(attributes) {
  const frame = element("iframe")
  for (const [name, value] of Object.entries(attributes)) frame.setAttribute(name, value)
  return frame.outerHTML
}

// Copies the address, which then also hides the named controls. With a `site`, the link leads there.
// `asFrame` copies the HTML that shows it on a slide.
export function copyLink({hidden, site, atStepZero, asFrame}) {
  const here = link(hidden, atStepZero ? 0 : step)
  const url = site ? Object.assign(new URL(site), {search: here.search}) : here
  const frame = {src: `${url.href}&slide=1`, title: "SOM Lab", width: 960, height: 540, style: "max-width: 100%; border: 0"}
  const text = asFrame ? frameHtml(frame) : url.href
  const copied = copy(text)
  const local = ["localhost", "127.0.0.1"].includes(url.hostname)
  const reach = local ? " It works on this computer only; for a class, see “somlab serve --classroom”." : ""
  notify(copied ? `The ${asFrame ? "code" : "link"} is copied.${reach}` : text, !copied)
}
