// What this tab keeps across a reload. It is gone when the tab closes.

// Too large for sessionStorage: these travel in the history entry across a reload.
const oversized = {...history.state?.oversized}

export function keep(key, text) {
  try {
    delete oversized[key]
    sessionStorage.setItem(`somlab ${key}`, text)
  } catch {
    sessionStorage.removeItem(`somlab ${key}`)
    oversized[key] = text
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
