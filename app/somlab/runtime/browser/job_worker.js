// A worker for slow jobs, with a Python of its own. Its first message is the kit, and the rest are jobs.

import {startPython} from "./python.js"

self.onmessage = ({data: kit}) => {
  const started = startPython(kit).then((pyodide) => pyodide.pyimport("somlab.runtime.browser.workers"))
  self.onmessage = ({data}) => started.then(({work}) => work(data)).catch(reportError)
}
