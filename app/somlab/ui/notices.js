// One message at a time, at the foot of the window. Its text is never read as markup.

import {element} from "../runtime/dom.js"

export const area = element("div", {className: "notices", role: "alert"})

let timer

export function dismiss() {
  area.replaceChildren()
}

// A refusal stays until the user tries something else.
export function dismissOnNextAttempt(signal) {
  const attempt = (event) => {
    const path = event.composedPath()
    const pressed = event.key ? event.key === "Enter" : path.some((node) => node.matches?.("button, select, a"))
    if (pressed && !path.includes(area) && area.querySelector(".problem")) dismiss()
  }
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, attempt, {signal, capture: true})
}

export function notify(text, problem = false) {
  const close = element("button", {ariaLabel: "Dismiss", onclick: dismiss}, "×")
  const className = problem ? "notice problem" : "notice"
  area.replaceChildren(element("p", {className}, element("span", {}, text), close))
  clearTimeout(timer)
  if (!problem) timer = setTimeout(dismiss, 4000 + 40 * text.length)
}
