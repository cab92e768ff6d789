"""The folder of `--out`. Earlier results stay whole unless all the new ones could be written."""

import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from somcore.checks import Refusal


def prepare(folder: Path, names: Iterable[str], inputs: Iterable[Path], size: int) -> None:
    """Refuse now what would fail after the training. `size` is the least that will be written."""
    targets = [folder / name for name in names if (folder / name).exists()]
    for source in inputs:
        if any(target.samefile(source) for target in targets):
            raise Refusal(f"--out would overwrite the input {source}. Choose another folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise _refusal(folder, error) from None
    _check_replaceable(targets)
    if shutil.disk_usage(folder).free < size:
        raise Refusal(f"The disk that holds {folder} is full: the results need {size:,} bytes.")


def write(folder: Path, contents: Mapping[str, bytes]) -> None:
    _check_replaceable(folder / name for name in contents if (folder / name).exists())
    try:
        with TemporaryDirectory(dir=folder) as scratch:
            for name, content in contents.items():
                Path(scratch, name).write_bytes(content)
            for name in contents:
                Path(scratch, name).replace(folder / name)
    except OSError as error:
        raise _refusal(folder, error) from None


def _check_replaceable(targets: Iterable[Path]) -> None:
    """A file may be read-only or, on Windows, open in a spreadsheet."""
    for target in targets:
        try:
            target.open("ab").close()
        except OSError as error:
            raise _refusal(target, error) from None


def _refusal(path: Path, error: OSError) -> Refusal:
    return Refusal(f"Cannot write to {path}: {error.strerror or error}.")
