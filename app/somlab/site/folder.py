"""The folder that a site is written to. Only files that an earlier build listed are removed."""

import contextlib
from pathlib import Path

from somcore import Refusal

_RECORD = "somlab-site.txt"


def check(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise Refusal(f"{folder} is a file. Name a folder for the site.")
    visible = folder.exists() and any(not it.name.startswith(".") for it in folder.iterdir())
    if visible and not (folder / _RECORD).is_file():
        raise Refusal(f"{folder} holds files, and no site of SOM Lab. Name a new or empty folder.")


def write(folder: Path, files: dict[str, bytes]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    record = folder / _RECORD
    earlier = set(record.read_text("utf-8").splitlines()) if record.exists() else set()
    record.write_text("\n".join(sorted({*earlier, *files})), "utf-8")  # in case we are cut short
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    for path in sorted(folder.rglob("*")):
        inside = path.relative_to(folder)
        if inside.as_posix() in earlier and inside.as_posix() not in files:
            path.unlink()
            with contextlib.suppress(OSError):  # raised at the first folder that is not empty
                for parent in inside.parents[:-1]:
                    (folder / parent).rmdir()
    record.write_text("\n".join(sorted(files)), "utf-8")
