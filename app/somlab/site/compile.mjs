// node compile.mjs PYODIDE FOLDER: turns the .py files in FOLDER into byte code for that Pyodide.

import process from "node:process"
import {pathToFileURL} from "node:url"

// Node.js would print all of Pyodide's source with an error.
process.on("uncaughtException", (error) => {
  console.error(error.message)
  process.exit(1)
})

const [home, folder] = process.argv.slice(2)
const {loadPyodide} = await import(pathToFileURL(`${home}/pyodide.mjs`))
const pyodide = await loadPyodide({env: {PYTHONNODEBUGRANGES: "1"}}) // no column numbers: smaller files
pyodide.mountNodeFS("/site", folder)
pyodide.runPython(`
import py_compile
from pathlib import Path

for path in list(Path("/site").rglob("*.py")):
    name = path.relative_to("/site")
    py_compile.compile(
        path, f"{path}c", f"/{name}", doraise=True,
        optimize=2,  # drops the docstrings
        invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
    )
    path.unlink()
`)
