import nbformat
from nbclient import NotebookClient


def test_the_notebook_shows_progress_and_ends_in_a_plot(root, tmp_path):
    notebook = nbformat.read(root / "examples/fine_tuning.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = "".join(output.get("text", "") for output in outputs)
    assert "training: " in shown
    assert "epoch 2: loss" in shown
    assert "image/png" in outputs[-1].data
