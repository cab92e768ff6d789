// Replacing HTML under a visitor's hands. Their focus, folds, scrolling and typing stay.

export const UNSENT = Infinity

// For each control that the visitor has changed, the number of the message that told the server.
export const edits = new WeakMap()

const isTicked = (control) => control.matches("[type=checkbox], [type=radio]")

function identity(control) {
  const {id, dataset, value} = control
  return id || `${dataset.do} ${dataset.value} ${control.matches("[type=radio]") ? value : ""}`
}

// `heard` is the number of the last message that the server had when it wrote `html`.
export function replaceHtml(el, html, heard) {
  const controls = () => [...el.querySelectorAll("[id], [data-do]")]
  const successorOf = (old) => controls().find((it) => identity(it) === identity(old))
  const focused = el.getRootNode().activeElement
  const folds = [...el.querySelectorAll("details[id]")]
  const scrolled = [...el.querySelectorAll(".scrolls[id]")].map((box) => [box, box.scrollTop, box.scrollLeft])
  const unheard = controls().filter((it) => edits.get(it) > heard).map((it) => [it, edits.get(it)])
  for (const [old] of unheard) edits.delete(old) // or losing the focus would send half a word

  el.innerHTML = html

  for (const old of folds) successorOf(old)?.toggleAttribute("open", old.open)
  for (const [old, top, left] of scrolled) successorOf(old)?.scrollTo(left, top)
  for (const [old, number] of unheard) {
    const successor = successorOf(old)
    if (!successor) continue
    if (isTicked(old)) successor.checked = old.checked
    else successor.value = old.value
    edits.set(successor, number)
  }
  const successor = focused && successorOf(focused)
  successor?.focus({preventScroll: true})
  if (typeof successor?.selectionStart === "number" && successor.value === focused.value) {
    successor.setSelectionRange(focused.selectionStart, focused.selectionEnd)
  }
}
