// The space bar and the arrow keys, wherever the focused control has no use for them.

const ACTIONS = {" ": "toggle", ArrowRight: "step", ArrowLeft: "back"}

// A slider or a menu has the arrow keys only if the keyboard led to it.
function usesKey(target, key, wasPressed) {
  if (target.matches("input[type=range]")) return key !== " " && !wasPressed
  if (target.matches("select")) return key === " " || !wasPressed
  if (target.matches("button, summary, input[type=checkbox], input[type=file]")) return key === " "
  return target.matches("input, textarea") || (key !== " " && target.matches(".scrolls"))
}

export function listenToKeys(act, signal) {
  let pressed = null
  addEventListener("pointerdown", (event) => ([pressed] = event.composedPath()), {signal})
  addEventListener("keydown", (event) => {
    const [target] = event.composedPath()
    if (event.key === "Tab") pressed = null
    const action = ACTIONS[event.key]
    const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey
    if (!action || modified || event.defaultPrevented || usesKey(target, event.key, target === pressed)) return
    event.preventDefault()
    if (!(event.repeat && action === "toggle")) act(action)
  }, {signal})
  // Or the space bar would press whichever button the mouse pressed last.
  addEventListener("click", (event) => {
    if (event.detail) event.composedPath().find((node) => node.matches?.("button"))?.blur()
  }, {signal})
}
