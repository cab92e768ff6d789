"""Set up .venv in this checkout, then serve the app or, with `test`, run the tests.

python run.py [options of `somlab serve`]
python run.py test [options of pytest]
python run.py mark|site|solve|train [options of that `somlab` command]
"""

from __future__ import annotations  # an old Python must get as far as the message below

import os
import subprocess
import sys
import venv
from pathlib import Path

OLDEST = (3, 11)
ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def environment_works() -> bool:
    """It does not if an old Python made it, or one that has been removed since."""
    check = f"import sys; sys.exit(sys.version_info < {OLDEST})"
    try:
        return subprocess.run([PYTHON, "-c", check], capture_output=True).returncode == 0
    except OSError:
        return False


def make_environment() -> None:
    if sys.version_info < OLDEST:
        sys.exit(
            f"SOM Lab needs Python {OLDEST[0]}.{OLDEST[1]} or later, and this is "
            f"{sys.version.split()[0]}. Get one from python.org, and start run.py with that."
        )
    venv.create(ENVIRONMENT, clear=True, symlinks=os.name != "nt", with_pip=True)


def install(extras: list[str]) -> None:
    """Only when the project's needs have changed, so that later starts work offline."""
    needs = (ROOT / "pyproject.toml").read_bytes()
    record = ENVIRONMENT / "-".join(["installed", *extras])
    if not environment_works():
        make_environment()
    if not record.exists() or record.read_bytes() != needs:
        print("Installing into .venv; this takes a minute, once.", flush=True)
        pip = [PYTHON, "-m", "pip", "install", "-q"]
        # Numba makes training several times faster, but must never be compiled from its source.
        fast = ["--only-binary", "numba,llvmlite,numpy", "-e", f".[{','.join(['fast', *extras])}]"]
        if subprocess.run([*pip, *fast], cwd=ROOT, capture_output=True).returncode:
            print("Numba could not be installed, so SOM Lab will use NumPy alone.", flush=True)
            plain = f".[{','.join(extras)}]" if extras else "."
            subprocess.run([*pip, "-e", plain], cwd=ROOT, check=True)
        record.write_bytes(needs)


def main(arguments: list[str]) -> int:
    testing = arguments[:1] == ["test"]
    install(["test"] if testing else [])
    command = ["pytest", "-n", "2", *arguments[1:]] if testing else ["somlab", *arguments]
    return subprocess.call([PYTHON, "-m", *command], cwd=ROOT if testing else None)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except subprocess.CalledProcessError:
        sys.exit("The installation failed; pip says why above.")
    except KeyboardInterrupt:
        sys.exit(130)
