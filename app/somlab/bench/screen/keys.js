// The space bar and the arrow keys, wherever the focused control has no use for them.

const ACTIONS = {" ": "toggle", ArrowRight: "step", ArrowLeft: "back"}

// A slider or a menu has the arrow keys only if the keyboard led to it.
function usesKey(target, key, wasPressed) {
  if (target.matches("input[type=range]")) return key !== " " && !wasPressed
  if (target.matches("select")) return key === " " || !wasPressed
  if (target.matches("button, summary, input[type=checkbox], input[type=file]")) return key === " "
  return target.matches("input, textarea") || (key !== " " && target.matches(".scrolls"))
}

// A held key repeats only as fast as `ask` is answered, so nothing is left over on release.
export function listenToKeys({act, ask, mayRewind}, signal) {
  let [pressed, answered] = [null, true]
  async function repeat(action) {
    answered = false
    await ask(action)
    answered = true
  }
  addEventListener("pointerdown", (event) => ([pressed] = event.composedPath()), {signal})
  addEventListener("keydown", (event) => {
    const [target] = event.composedPath()
    if (event.key === "Tab") pressed = null
    if (event.key === "Enter" && event.repeat && target.matches("button")) event.preventDefault()
    const action = ACTIONS[event.key]
    const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey
    if (!action || modified || event.defaultPrevented || usesKey(target, event.key, target === pressed)) return
    event.preventDefault()
    if (action === "back" && !mayRewind()) return
    if (!event.repeat) act(action)
    else if (answered && action !== "toggle") repeat(action)
  }, {signal})
  // Or the space bar would press whichever button the mouse pressed last.
  addEventListener("click", (event) => {
    if (event.detail) event.composedPath().find((node) => node.matches?.("button"))?.blur()
  }, {signal})
}
