// The space bar and the arrow keys, wherever the focused control has no use for them.

const ACTIONS = {" ": "toggle", ArrowRight: "step", ArrowLeft: "back"}

function usesKey(target, key) {
  if (target.matches("input[type=range]")) return key !== " "
  if (target.matches("button, summary, input[type=checkbox], input[type=file]")) return key === " "
  return target.matches("input, select, textarea") || (key !== " " && target.matches(".scrolls"))
}

export function listenToKeys(act, signal) {
  addEventListener("keydown", (event) => {
    const action = ACTIONS[event.key]
    const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey
    if (!action || modified || event.defaultPrevented || usesKey(event.composedPath()[0], event.key)) return
    event.preventDefault()
    if (!(event.repeat && action === "toggle")) act(action)
  }, {signal})
  // Or the space bar would press whichever button the mouse pressed last.
  addEventListener("click", (event) => {
    if (event.detail) event.composedPath().find((node) => node.matches?.("button"))?.blur()
  }, {signal})
}
