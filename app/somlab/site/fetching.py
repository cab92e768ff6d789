"""Pyodide and the Python packages, through the user's own npm and pip."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from somcore import Refusal

PYODIDE = "314.0.8"
PYTHON = "3.14"
# From a wheel for Linux only the .py files are taken.
_PLATFORMS = ("pyemscripten_2026_0_wasm32", "manylinux_2_28_x86_64", "manylinux2014_x86_64")
_PYODIDE_FILES = (
    *("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm"),
    *("python_stdlib.zip", "pyodide-lock.json", "package.json"),
)
REQUIREMENTS = Path(__file__).with_name("requirements.txt")


def run_tool(purpose: str, *command: str | Path, folder: Path) -> None:
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if result.returncode:
        last_words = "\n".join(line[:200] for line in result.stderr.strip().splitlines()[-4:])
        raise Refusal(f"{purpose} failed. The tool said:\n{last_words}")


def pyodide(scratch: Path) -> Path:
    npm = shutil.which("npm")
    if not npm:
        raise Refusal(
            "npm was not found. Install Node.js, which includes it, or unpack the release "
            f"pyodide-core-{PYODIDE} yourself and name its folder with --pyodide."
        )
    install = ("install", "--prefix", scratch, "--ignore-scripts", "--no-audit")
    run_tool("Fetching Pyodide with npm", npm, *install, f"pyodide@{PYODIDE}", folder=scratch)
    return scratch / "node_modules/pyodide"


def checked_pyodide(folder: Path) -> Path:
    if missing := [name for name in _PYODIDE_FILES if not (folder / name).is_file()]:
        raise Refusal(f"{folder} does not hold Pyodide {PYODIDE}: {missing[0]} is missing.")
    version = json.loads((folder / "package.json").read_bytes())["version"]
    if version.split(".")[0] != PYODIDE.split(".")[0]:
        raise Refusal(f"{folder} holds Pyodide {version}, and the packages need {PYODIDE}.")
    return folder.resolve()


def packages(target: Path) -> None:
    run_tool(
        "Fetching the Python packages with pip",
        *(sys.executable, "-m", "pip", "install", "--requirement", REQUIREMENTS),
        *("--target", target, "--no-deps", "--no-compile", "--only-binary", ":all:"),
        *("--python-version", PYTHON, *(f"--platform={name}" for name in _PLATFORMS)),
        "--ignore-requires-python",  # pip would compare with the Python that it runs on
        folder=target.parent,
    )
