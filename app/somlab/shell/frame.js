// As any Html. It also follows Back and Forward.

import {send} from "../runtime/messaging/script.js"
import {keepSlide, onNavigation} from "../ui/address.js"
import {render as renderHtml} from "../ui/html.js"
import {showKeeping} from "./keeping.js"

export function render({model, el}) {
  renderHtml({model, el})
  onNavigation((query) => send(model, "navigate", query), () => send(model, "home"))
  if (el.querySelector("[data-slide]")) keepSlide()
  else showKeeping(model, el)
}
