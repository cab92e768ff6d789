// How far a page is scrolled and which of its folds are open, for coming back to it.

const DRAWING_MS = 6000

let done // ends the restoring that is under way

const titleOf = (fold) => fold.querySelector("summary")?.textContent

function* folds(root) {
  for (const element of root.querySelectorAll("*")) {
    if (element.matches("details")) yield element
    if (element.shadowRoot) yield* folds(element.shadowRoot)
  }
}

// Returns the function that restores it. The page is drawn anew in several steps, so that function
// keeps trying for a while, until the user does something.
export function noteViewpoint() {
  done?.abort()
  const top = scrollY
  const open = new Set([...folds(document)].filter((fold) => fold.open).map(titleOf))
  return () => {
    done = new AbortController()
    const timer = setInterval(() => {
      for (const fold of folds(document)) fold.open ||= open.has(titleOf(fold))
      scrollTo(0, top)
    }, 100)
    const end = setTimeout(() => done.abort(), DRAWING_MS)
    done.signal.onabort = () => [timer, end].forEach(clearTimeout)
    for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, () => done.abort(), {signal: done.signal})
  }
}
