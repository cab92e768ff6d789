// Values that change with each frame, for any component to show without asking the server.

let latest = {}
const listeners = new Set()

export function publish(readouts) {
  latest = readouts
  for (const listener of listeners) listener(latest)
}

// Returns a function that shows the latest values again.
export function subscribe(model, listener) {
  listeners.add(listener)
  model.on("remove", () => listeners.delete(listener))
  listener(latest)
  return () => listener(latest)
}
