// The page's foot and its caution: whose work the browser keeps, how well, and clearing it.

import {setText} from "../runtime/dom.js"
import {notify} from "../ui/notices.js"
import {eraseFormat1, MIGRATED} from "../work/format_1.js"
import {clearWork, keptPart, news, readWork, status} from "../work/storage.js"
import {loaded} from "../work/work.js"

const MOST_LISTED = 10
const ADVICE = "Download My report before you leave, or an assignment's hand-in: opening it brings your entries back."

function isInForeignFrame() {
  try {
    return top.location.origin !== location.origin
  } catch {
    return true // a frame may not read the address of another origin
  }
}

// Why the work may not last. All browsers on an iPhone are Safari underneath, and name Apple.
function risk() {
  if (status.failure?.name === "QuotaExceededError") return "This browser has no room to keep your work, so a reload would lose it."
  if (status.failure) return "This browser does not let this page keep your work, so a reload would lose it."
  if (isInForeignFrame()) return "Inside another site's page, the browser may delete your work when it closes."
  if (navigator.vendor.startsWith("Apple")) return "This browser deletes your work after seven days without a visit."
  return ""
}

const ownerOf = (name) => (name?.value.trim() ? `the work of ${name.value.trim()}` : "your work")

async function askToClear() {
  const {isServed} = await loaded
  const {parts} = await readWork()
  const things = [...new Set(Object.values(parts).map((part) => part.about).filter(Boolean))]
  const lines = things.slice(0, MOST_LISTED)
  if (things.length > lines.length) lines.push(`And ${things.length - lines.length} more`)
  const list = [...lines, "All other runs, settings and typing"].map((line) => `• ${line}`).join("\n")
  if (!confirm(`Clear ${ownerOf(parts["report name"])} from this browser, in all its tabs? This cannot be undone. These will go:\n\n${list}`)) return
  // A static site may share its origin with another, which has yet to take its work from format 1.
  if (isServed) eraseFormat1()
  await clearWork([MIGRATED])
}

// Firefox asks the user, so this waits until there is more to keep than a run.
function askToPersist({detail: changes}) {
  const isWorthIt = ([key, {part}]) => part?.files.length || (part?.about && !/^(earlier )?run /.test(key))
  if (!Object.entries(changes).some(isWorthIt)) return
  news.removeEventListener("stored", askToPersist)
  navigator.storage?.persist?.().catch(() => {}) // plain HTTP has none, and a refusal changes nothing
}

export function showKeeping(model, el) {
  const [words, clear] = el.querySelector(".keeping").children
  const caution = el.querySelector(".caution")
  const show = async () => {
    setText(caution, risk() && !caution.hidden ? `${risk()} ${ADVICE}` : "")
    const name = status.failure ? null : await keptPart("report name")
    setText(words, `${status.failure ? "" : `This browser alone keeps ${ownerOf(name)}.`} ${risk()}`.trim())
  }
  clear.onclick = askToClear
  loaded.then(show)
  model.on("hidden_parts", show)
  news.addEventListener("stored", show)
  news.addEventListener("stored", askToPersist)
  news.addEventListener("failed", () => {
    show()
    notify(`${risk()} Download My report or your hand-in, or use Save run or Save exercise.`, true)
    addEventListener("beforeunload", (event) => navigator.userActivation?.hasBeenActive && event.preventDefault())
  })
  news.addEventListener("cleared", () => location.replace(location.pathname))
}
