// As any Html. It also shows the server the teacher's secret, which shell/document.html has put
// away, brings the teacher's news into sight, and tells the page how much of the window it takes.

import {listen, send} from "../runtime/messaging/script.js"
import {prepareVisit} from "../ui/address.js"
import {render as renderHtml} from "../ui/html.js"

const SECRET = "somlab teacher"

// Leaving a box sends its text. Messages keep their order, so the server has it all before it hears this.
function endTyping(model) {
  let focused = document.activeElement
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement
  focused?.blur()
  prepareVisit()
  send(model, "typing ended")
}

export function render({model, el}) {
  renderHtml({model, el})
  const claim = () => sessionStorage.getItem(SECRET) && send(model, "teacher", sessionStorage.getItem(SECRET))
  listen(model, {
    refused: () => sessionStorage.removeItem(SECRET),
    top: () => scrollTo(0, 0),
    endTyping: () => endTyping(model),
  })
  addEventListener("hashchange", claim) // the link may be pasted into a tab that is open already
  claim()
  const {host} = el.getRootNode()
  const tellHeight = () => document.documentElement.style.setProperty("--room-height", `${host.offsetHeight}px`)
  new ResizeObserver(() => requestAnimationFrame(tellHeight)).observe(host)
}
