from pathlib import Path

import nbformat
from nbclient import NotebookClient


def test_the_example_goes_from_a_corpus_to_a_table_and_a_plot(tmp_path):
    notebook = nbformat.read(Path(__file__).parents[2] / "examples/first-study.ipynb", as_version=4)
    NotebookClient(notebook, timeout=1200, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = [output.get("data", {}) for output in outputs]
    assert sum("word2vec" in data.get("text/html", "") for data in shown) == 2
    assert sum("image/png" in data for data in shown) == 1
    assert any("of 24 scores" in output.get("text", "") for output in outputs), "it shows its progress"
