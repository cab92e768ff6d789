// The worker in which a tab's session runs.

import {startPython} from "./python.js"

function startJobWorker(kit, hear) {
  const worker = new Worker(new URL("job_worker.js", import.meta.url), {type: "module"})
  worker.onmessage = ({data}) => hear(data)
  worker.onerror = (event) => {
    event.preventDefault()
    console.error(event.message)
    hear(undefined)
  }
  worker.postMessage(kit)
  return worker
}

async function open(kit) {
  const pyodide = await startPython(kit)
  postMessage({progress: 0.3})
  const {open_session} = pyodide.pyimport("somlab.runtime.browser.imports").import_quickly("somlab.shell.in_browser")
  postMessage({progress: 0.8})
  const receive = open_session(
    new URL(kit.page).search.slice(1),
    kit.panel,
    (kind, json) => postMessage({[kind]: json}),
    (hear) => startJobWorker(kit, hear),
  )
  self.onmessage = ({data}) => receive(data.patch)
}

self.onmessage = ({data}) => open(data.kit).catch(reportError)
