"""The bench and its overlays change only through their own methods."""

import ast
from pathlib import Path

import somlab

OWNERS = {
    "bench",
    "walkthrough",
    "probing",
    "selection",
    "marked_rows",
    "pencil",
    "tuner",
    "dragging",
}


def names_an_owner(node):
    name = getattr(node, "attr", None) or getattr(node, "id", "")
    return name.lstrip("_") in OWNERS


def writes_to_an_owner(node):
    match node:
        case ast.Attribute(value=target, ctx=ast.Store()):
            return names_an_owner(target)
        case ast.Call(func=ast.Name(id="setattr"), args=[target, *_]):
            return names_an_owner(target)
        case ast.Attribute(attr="update" | "trigger", value=ast.Attribute(attr="param")):
            return names_an_owner(node.value.value)
    return False


def test_nobody_assigns_to_the_bench_or_to_an_overlay():
    writes = [
        f"{path.name}:{node.lineno}"
        for path in Path(somlab.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if writes_to_an_owner(node)
    ]
    assert writes == []


def test_each_way_of_writing_is_seen():
    for line in ("self._bench.speed = 1", "setattr(bench, 'a', 1)", "page.bench.param.update()"):
        assert any(map(writes_to_an_owner, ast.walk(ast.parse(line))))
