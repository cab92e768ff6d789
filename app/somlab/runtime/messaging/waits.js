// The one way to show that something takes a while: a title, a bar and Cancel.

const UNSEEN_MS = 400 // a shorter wait would only flicker

const area = Object.assign(document.createElement("div"), {className: "waits"})

export class Wait {
  #row = Object.assign(document.createElement("div"), {
    className: "wait",
    role: "status",
    innerHTML: '<span></span><small></small><progress></progress><button class="button quiet">Cancel</button>',
  })
  #timer

  // `canceled` is a promise that settles if the user presses Cancel.
  constructor(title, {delay = UNSEEN_MS, shown = true} = {}) {
    const [words, , bar, button] = this.#row.children
    words.textContent = bar.ariaLabel = title
    this.canceled = new Promise((resolve) => (button.onclick = () => resolve(this.end())))
    if (!shown) return
    this.#timer = setTimeout(() => {
      if (!area.isConnected) document.body.append(area)
      area.append(this.#row)
    }, delay)
  }

  // Without a share the bar only shows that the work goes on.
  show(share, ahead = 0) {
    const [, note, bar] = this.#row.children
    note.textContent = ahead ? `${ahead} ahead of you` : ""
    if (share === null) bar.removeAttribute("value")
    else bar.value = share
  }

  end() {
    clearTimeout(this.#timer)
    this.#row.remove()
  }
}

export function endAllWaits() {
  area.replaceChildren()
}
