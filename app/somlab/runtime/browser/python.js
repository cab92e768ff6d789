// Starts Python in a worker, from the `kit` that the page has fetched. site/packs.py makes the packs.

const inflate = (blob) => blob.stream().pipeThrough(new DecompressionStream("gzip"))

function unpack(FS, bytes) {
  let start = bytes.indexOf("\n".charCodeAt(0)) + 1
  const sizes = JSON.parse(new TextDecoder().decode(bytes.subarray(0, start)))
  for (const [path, size] of Object.entries(sizes)) {
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")))
    FS.writeFile(path, bytes.subarray(start, start + size), {canOwn: true})
    start += size
  }
}

// Python's imports cannot await. A worker may wait for a request, since the page goes on meanwhile.
function fetchNow(url) {
  const request = new XMLHttpRequest()
  request.open("GET", url, false)
  request.responseType = "arraybuffer"
  try {
    request.send()
  } catch {
    return undefined
  }
  return request.status === 200 ? request.response : undefined
}

export async function startPython(kit) {
  const address = (path) => new URL(path, kit.page).href
  const packs = Promise.all(kit.packs.map((pack) => new Response(inflate(pack)).arrayBuffer()))
  // Pyodide has no option for a program that is already here.
  const {fetch} = self
  self.fetch = async (url) =>
    `${url}`.endsWith(".wasm") ? new Response(inflate(kit.wasm), {headers: {"Content-Type": "application/wasm"}}) : fetch(url)
  const files = ["pyodide.js", "pyodide.asm.js"]
  const [{loadPyodide}, program] = await Promise.all(files.map((name) => import(address(kit.pyodide + name))))
  const pyodide = await loadPyodide({
    indexURL: address(kit.pyodide),
    createPyodideModule: program.default,
    lockFileContents: kit.lock,
    env: kit.environment,
    async fsInit(FS) {
      for (const pack of await packs) unpack(FS, new Uint8Array(pack))
    },
  })
  pyodide.pyimport("somlab.runtime.browser.imports").prepare(
    JSON.stringify(kit.later),
    (path) => fetchNow(address(path)),
    (bytes) => unpack(pyodide.FS, bytes),
  )
  return pyodide
}
