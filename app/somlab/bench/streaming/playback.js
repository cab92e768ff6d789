// The browser's side of channel.py: plays frames in turn and acknowledges them.

import {decode} from "./decoding.js"
import {send} from "../../runtime/messaging/script.js"

export class Playback {
  #waiting = []
  #latest = null // the last frame decoded, which the next message builds on
  #decoding = Promise.resolve()
  #due = 0
  #acknowledged = 0
  #scheduled = false

  constructor(model, show) {
    Object.assign(this, {model, show})
  }

  receive({number, first, cut, gap, frames}) {
    this.#decoding = this.#decoding.then(async () => {
      if (!first && !this.#latest) return // meant for an earlier view of this page
      const decoded = await decode(frames, this.#latest)
      this.#latest = decoded.at(-1)
      if (cut) [this.#waiting, this.#due] = [[], 0]
      // Time spent waiting for frames is not made up: they would come as a burst and then a pause.
      if (!this.#waiting.length) this.#due = Math.max(this.#due, performance.now())
      // Play a little faster when behind, so that a delay does not build up.
      const hurry = this.#waiting.length > decoded.length / 2 ? 0.8 : 1
      this.#waiting.push(...decoded.map((frame) => ({frame, number, gap: gap * hurry})))
      this.#schedule()
    })
    return this.#decoding
  }

  // A hidden tab gets no animation frames, so it stops answering and the server waits.
  #schedule() {
    if (this.#scheduled || !this.#waiting.length) return
    this.#scheduled = true
    requestAnimationFrame((now) => {
      this.#scheduled = false
      this.#playDue(now)
      this.#schedule()
    })
  }

  #playDue(now) {
    if (now < this.#due) return
    let next = this.#waiting.shift()
    this.#due = Math.max(this.#due, now - 4 * next.gap) + next.gap
    if (this.#due <= now - 2 * next.gap && next.gap && this.#waiting.length > 2) {
      next = this.#waiting.shift() // this browser paints too slowly for all of them
      this.#due += next.gap
    }
    if (next.number > this.#acknowledged) send(this.model, "played", (this.#acknowledged = next.number))
    this.show(next.frame)
  }
}
