// The static site's page: it fetches Python, starts it in a worker, and shows the document it makes.

const manifest = JSON.parse(document.getElementById("manifest").textContent)
const [welcome, progress, status] = ["welcome", "progress", "status"].map((id) => document.getElementById(id))
const DOWNLOAD_SHARE = 0.7 // of the progress bar
const FIRST_MAP_MS = 2000 // the first map is drawn before the site is copied for offline use

let received = 0

// Bokeh's and Panel's scripts have run by then. Ours are fetched while Python starts.
const scripts = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve))
scripts.then(() => Promise.all(manifest.modules.map((name) => self.importShim(`somlab/${name}`)))).catch(fail)

async function download(url) {
  const response = await fetch(url)
  if (!response.ok) throw new Error(`${url} is not on the server (${response.status}).`)
  const count = new TransformStream({
    transform(chunk, output) {
      received += chunk.length
      progress.value = (DOWNLOAD_SHARE * received) / manifest.bytes
      output.enqueue(chunk)
    },
  })
  return new Response(response.body.pipeThrough(count)).blob()
}

function fail({message = ""}) {
  progress.hidden = true
  status.textContent = `SOM Lab could not start. Reload to try again, or update your browser. ${message}`
}

async function show(worker, json) {
  await scripts
  const bokehDocument = Bokeh.require("document").Document.from_json(json)
  let patching = false
  worker.onmessage = ({data}) => {
    patching = true
    try {
      bokehDocument.apply_json_patch(JSON.parse(data.patch))
    } finally {
      patching = false
    }
  }
  bokehDocument.on_change((event) => {
    const echo = patching && event.kind !== "MessageSent"
    if (event.sync && !echo) worker.postMessage({patch: JSON.stringify(bokehDocument.create_json_patch([event]))})
  }, false)
  await Bokeh.embed.add_document_standalone(bokehDocument, document.getElementById("app"))
  welcome.remove()
  // Browsers have service workers only on https and on localhost.
  setTimeout(() => navigator.serviceWorker?.register("offline.js").catch(failOffline), FIRST_MAP_MS)
}

function failOffline(cause) {
  throw new Error("The browser keeps no copy of SOM Lab, so this site needs a connection each time.", {cause})
}

async function start() {
  const worker = new Worker(new URL("page_worker.js", import.meta.url), {type: "module"})
  worker.onerror = fail
  worker.onmessage = ({data}) => {
    if (data.progress) progress.value = DOWNLOAD_SHARE + (1 - DOWNLOAD_SHARE) * data.progress
    else show(worker, JSON.parse(data.document)).catch(fail)
  }
  const [wasm, ...packs] = await Promise.all([manifest.wasm, ...manifest.packs].map(download))
  status.textContent = "Starting Python on this device…"
  worker.postMessage({kit: {...manifest, wasm, packs, page: location.href}})
}

start().catch(fail)
