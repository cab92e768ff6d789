"""Set up .venv in this checkout, then serve the app or, with `test`, run the tests.

python run.py [options of `somlab serve`]
python run.py test [options of pytest]
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Only when the project's needs have changed, so that later starts work offline."""
    needs, record = (ROOT / "pyproject.toml").read_bytes(), ENVIRONMENT / f"installed{extras}"
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    if not record.exists() or record.read_bytes() != needs:
        print("Installing into .venv; this takes a minute, once.", flush=True)
        command = [PYTHON, "-m", "pip", "install", "-q", "-e", f".{extras}"]
        subprocess.run(command, cwd=ROOT, check=True)
        record.write_bytes(needs)


def main(arguments: list[str]) -> int:
    testing = arguments[:1] == ["test"]
    install("[test]" if testing else "")
    command = ["pytest", "-n", "2", *arguments[1:]] if testing else ["somlab", "serve", *arguments]
    return subprocess.call([PYTHON, "-m", *command], cwd=ROOT)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except subprocess.CalledProcessError:
        sys.exit("The installation failed; pip says why above. It needs Python 3.11 or later.")
    except KeyboardInterrupt:
        sys.exit(130)
