"""The notebooks in assets/, run from top to bottom in a real kernel."""

import re
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from PIL import Image

NOTEBOOKS = Path(__file__).parents[2] / "assets" / "notebooks"
SOLUTION = """
def update(weights, x, alpha, sigma):
    distances = np.linalg.norm(x - weights, axis=2)
    row, column = np.unravel_index(distances.argmin(), distances.shape)
    rows, columns = np.indices(distances.shape)
    h = np.exp(-((rows - row) ** 2 + (columns - column) ** 2) / (2 * sigma**2))
    return weights + alpha * h[..., None] * (x - weights)
"""


def run(cells, folder):
    """All the text that the cells show, and the number of figures."""
    notebook = nbformat.v4.new_notebook(cells=cells)
    NotebookClient(notebook, kernel_name="python3", timeout=300).execute(cwd=folder)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    texts = [it.get("text") or it["data"].get("text/plain", "") for it in outputs]
    figures = sum("application/vnd.bokehjs_exec.v0+json" in it.get("data", {}) for it in outputs)
    return "\n".join(texts), figures


def test_a_frame_becomes_a_map_pictures_and_a_score(tmp_path):
    text, figures = run(nbformat.read(NOTEBOOKS / "from-a-dataframe.ipynb", 4).cells, tmp_path)
    assert "<Map of 8 × 8 units (hexagonal) and 13 features" in text
    assert int(re.search(r"Held-out accuracy: (\d+)%", text)[1]) >= 85
    assert figures == 3
    with Image.open(tmp_path / "wines.png") as picture:
        assert min(picture.size) > 200


def test_its_suggestions_can_be_followed_to_the_letter(tmp_path, monkeypatch):
    cells = nbformat.read(NOTEBOOKS / "from-a-dataframe.ipynb", 4).cells
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    code = code.replace("StandardScaler()", "StandardScaler(with_std=False)")
    code = code.replace('topology="hexagonal"', "shape=(30,), neighborhood_size=0")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("bokeh.io.show", (figures := []).append)
    monkeypatch.setattr("bokeh.io.output_notebook", lambda: None)
    exec(code, names := {})
    assert (names["som"].shape, len(figures)) == ((30,), 3)
    assert names["search"].score(names["test"], names["test_cultivar"]) < 0.8


def test_the_homework_runs_blank_and_solved(tmp_path):
    blank, solved = (nbformat.read(NOTEBOOKS / "write-the-update.ipynb", 4).cells for _ in range(2))
    for cell in solved:
        cell.id += "-solved"
        if cell.source.startswith("def update"):
            cell.source = SOLUTION
    text, figures = run(blank + solved, tmp_path)
    assert text.index("Nothing has moved yet") < text.index("All correct")
    before, after = map(float, re.findall(r"topographic error ([\d.]+)", text))
    assert after < 0.05 < 0.5 < before
    assert figures == 2
