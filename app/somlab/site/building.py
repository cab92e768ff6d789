"""Every file of the static site. A file's address changes with its content or its version."""

import io
import json
import shutil
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path

from somlab.course.options import COURSE
from somlab.runtime import static
from somlab.site import fetching, licensing, packs
from somlab.templating import render

Files = dict[str, bytes]

_HERE = Path(__file__).parent
_SCRIPTS = (  # in the order in which the page loads them
    "panel/dist/bundled/reactiveesm/es-module-shims*/dist/es-module-shims.min.js",
    "bokeh/server/static/js/bokeh.min.js",
    "bokeh/server/static/js/bokeh-widgets.min.js",
    "bokeh/server/static/js/bokeh-tables.min.js",
    "panel/dist/panel.min.js",
)
_PANEL_STYLES = (
    *("css/loading.css", "css/listpanel.css", "css/button.css", "css/select.css"),
    *("bundled/theme/default.css", "bundled/theme/native.css"),
)


def build(
    scratch: Path, pyodide: Path | None, course: Files, tell: Callable[[str], object]
) -> Files:
    installed, root = scratch / "installed", scratch / "root"
    tell(f"1/4 Getting Pyodide {fetching.PYODIDE}")
    pyodide = fetching.checked_pyodide(pyodide or fetching.pyodide(scratch))
    tell("2/4 Getting the Python packages")
    fetching.packages(installed)
    packs.lay_out(root, pyodide, installed)
    if node := shutil.which("node"):
        tell("3/4 Compiling, so that the site starts quickly")
        command = (node, _HERE / "compile.mjs", pyodide, root)
        fetching.run_tool("Compiling with Node.js", *command, folder=scratch)
    else:
        tell("3/4 Not compiling, since Node.js was not found: the site will start more slowly")
    tell("4/4 Packing")
    packs.add_course(root, course)
    return _site(root, pyodide, installed)


def _site(root: Path, pyodide: Path, installed: Path) -> Files:
    files = {
        f"{static.STATIC_URL}/{path.relative_to(static.PACKAGE).as_posix()}": path.read_bytes()
        for path in static.FILES
    }

    def add(name: str, contents: Files) -> str:
        folder = f"static/{name}-{_fingerprint(contents)}/"
        files.update({folder + path: content for path, content in contents.items()})
        return folder

    def add_pack(name: str, content: bytes) -> str:
        path = f"packs/{name}-{_fingerprint({name: content})}.bin"
        files[path] = content
        return path

    wasm = add_pack("wasm", packs.squeeze((pyodide / "pyodide.asm.wasm").read_bytes()))
    first = {name: add_pack(name, content) for name, content in packs.packs(root).items()}
    later = {name: first.pop(name) for name in packs.LATER}
    found = [next(installed.glob(pattern)) for pattern in _SCRIPTS]
    scripts = add("scripts", {path.name: path.read_bytes() for path in found})
    styles = {name: (installed / "panel/dist" / name).read_bytes() for name in _PANEL_STYLES}
    lock = json.loads((pyodide / "pyodide-lock.json").read_bytes())
    manifest = {
        "wasm": wasm,
        "packs": list(first.values()),
        "later": later,
        "bytes": sum(len(files[path]) for path in (wasm, *first.values())),
        "pyodide": add("pyodide", _pyodide_files(pyodide)),
        "panel": add("panel", styles),
        "modules": [
            path.relative_to(static.PACKAGE).as_posix()
            for path in static.FILES
            if b"export function render(" in path.read_bytes()
        ],
        "lock": lock | {"packages": {}},
        "environment": {"PYTHONPATH": f"/{packs.LIBRARY}", COURSE: f"/{packs.COURSE}"},
    }
    files["licenses.html"] = licensing.page(installed).encode()
    files["index.html"] = render(
        "site/index.html",
        static=static.STATIC_URL,
        scripts=[scripts + path.name for path in found],
        manifest=manifest,
    ).encode()
    kept = {
        "build": _fingerprint(files),
        "files": [path for path in files if path not in later.values()],
        "later": list(later.values()),
    }
    worker = (_HERE / "offline.js").read_text("utf-8")
    return files | {"offline.js": f"const site = {json.dumps(kept)}\n{worker}".encode()}


def _fingerprint(files: Files) -> str:
    return f"{zlib.crc32(b''.join(files.values())):08x}"


def _pyodide_files(pyodide: Path) -> Files:
    empty = io.BytesIO()
    zipfile.ZipFile(empty, "w").close()
    return {
        # Many hosts do not know that .mjs is JavaScript, and browsers then refuse it.
        "pyodide.js": (pyodide / "pyodide.mjs").read_bytes(),
        "pyodide.asm.js": (pyodide / "pyodide.asm.mjs").read_bytes(),
        "python_stdlib.zip": empty.getvalue(),  # Pyodide asks for it; its files are in a pack
    }
