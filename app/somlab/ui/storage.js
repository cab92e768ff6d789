// What this tab keeps across a reload. It is gone when the tab closes.

// Too large for sessionStorage: these travel in the history entry across a reload.
const oversized = {...history.state?.oversized}

// What is merely `handy` is dropped if it is too large, so that it cannot crowd out the work itself.
export function keep(key, text, handy = false) {
  try {
    delete oversized[key]
    sessionStorage.setItem(`somlab ${key}`, text)
  } catch {
    sessionStorage.removeItem(`somlab ${key}`)
    if (!handy) oversized[key] = text
  }
}

export function recall(key) {
  return oversized[key] ?? sessionStorage.getItem(`somlab ${key}`) ?? ""
}

// Whether all is kept. Each rewrite of the address would copy it, so this waits until the last moment.
export function keepOversized() {
  try {
    if (Object.keys(oversized).length) history.replaceState({oversized}, "")
    return true
  } catch {
    return false
  }
}
