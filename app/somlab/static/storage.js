// What this tab keeps across a reload. It is gone when the tab closes.

// Too large for sessionStorage: these travel in the history entry when we reload by ourselves.
const oversized = {...history.state?.oversized}

export function keep(key, text) {
  try {
    delete oversized[key]
    sessionStorage.setItem(`somlab ${key}`, text)
    return true
  } catch {
    sessionStorage.removeItem(`somlab ${key}`)
    oversized[key] = text
    return false
  }
}

export function recall(key) {
  return oversized[key] ?? sessionStorage.getItem(`somlab ${key}`) ?? ""
}

export function reloadKeeping() {
  try {
    history.replaceState({oversized}, "")
  } finally {
    location.reload()
  }
}
