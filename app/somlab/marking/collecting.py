"""The files in a folder or a zip file, whatever their names. Nothing is unpacked to disk."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from somcore import Refusal
from somcore.helpers import limits
from somlab.report.file import MOST_BYTES

_MOST_FILES = 20_000
_MOST_FILES_OF_A_STUDENT = 200
_MOST_SQUEEZE = 100  # a hand-in shrinks to about a fifth
_ANY_SQUEEZE_BYTES = 100_000
_SYSTEM_FILES = ("__macosx", "thumbs.db", "desktop.ini")
# Python unpacks the other methods without regard to the size that a member claims.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)


@dataclass(frozen=True)
class Found:
    name: str  # with its folders, and any zip file that it is in
    content: bytes = b""
    problem: str = ""  # why it was not read


def files_in(source: Path, is_ours: Callable[[Path], bool]) -> Iterator[Found]:
    """One at a time, so that memory holds only one. Earlier results are passed over."""
    if not source.exists():
        raise Refusal(f"There is no folder or file {source}.")
    if not source.is_dir():
        yield from _of_file(source, source.name, prefix="")
        return
    paths = sorted(path for path in source.rglob("*") if not path.is_dir())
    limits.check("files", len(paths), _MOST_FILES)
    for path in paths:
        name = path.relative_to(source).as_posix()
        if _is_system_file(name) or is_ours(path):
            continue
        if path.is_symlink() or not path.is_file():
            yield Found(name, problem="It is a link, or no ordinary file.")
        else:
            yield from _of_file(path, name, prefix=f"{name}/")


def _is_system_file(name: str) -> bool:
    parts = PurePosixPath(name.replace("\\", "/").lower()).parts
    return any(part in _SYSTEM_FILES or (part[0] == "." and part != "..") for part in parts)


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def _of_file(path: Path, name: str, prefix: str) -> Iterator[Found]:
    try:
        if _is_zip(name):
            yield from _of_zip(path, prefix, is_nested=False)
        else:
            limits.check("bytes", path.stat().st_size, MOST_BYTES)
            yield Found(name, path.read_bytes())
    except Refusal as refusal:
        yield Found(name, problem=str(refusal))
    except OSError as error:
        yield Found(name, problem=f"It cannot be read: {error.strerror}.")


def _of_zip(source: Path | bytes, prefix: str, is_nested: bool) -> Iterator[Found]:
    """A student may have zipped their hand-in, so the class's zip file may hold others."""
    size = len(source) if isinstance(source, bytes) else source.stat().st_size
    try:
        archive = zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)
    except _DAMAGE:
        raise Refusal("It is no zip file, or it is cut short.") from None
    with archive:
        members = [it for it in archive.infolist() if it.filename and not it.is_dir()]
        limits.check("files", len(members), _MOST_FILES_OF_A_STUDENT if is_nested else _MOST_FILES)
        if is_nested:
            limits.check("unpacked bytes", sum(it.file_size for it in members), MOST_BYTES)
        if sum(it.compress_size for it in members) > size:
            raise Refusal("Its files overlap, as in a zip bomb.")
        for member in sorted(members, key=lambda it: it.filename):
            if not _is_system_file(member.filename):
                yield from _of_member(archive, member, prefix + member.filename, is_nested)


def _of_member(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str, is_nested: bool
) -> Iterator[Found]:
    try:
        if not _is_zip(name):
            yield Found(name, _unpacked(archive, member))
        elif is_nested:
            raise Refusal("It is a zip file inside two others. Unpack it first.")
        else:
            yield from _of_zip(_unpacked(archive, member), f"{name}/", is_nested=True)
    except Refusal as refusal:
        yield Found(name, problem=str(refusal))


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    limits.check("unpacked bytes", member.file_size, MOST_BYTES)
    if member.file_size > max(_ANY_SQUEEZE_BYTES, _MOST_SQUEEZE * member.compress_size):
        raise Refusal(f"It unpacks to over {_MOST_SQUEEZE} times its size, as no hand-in does.")
    if member.compress_type not in _METHODS or member.flag_bits & 1:
        raise Refusal("It has a password, or an unusual kind of compression. Unpack it first.")
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size)
    except _DAMAGE:
        raise Refusal("The zip file is damaged here.") from None
