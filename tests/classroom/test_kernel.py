from nbformat.v4 import new_code_cell, new_notebook

from manasci.classroom import kernel_for, run_async

BROKEN_SLIDER = """
from ipywidgets import interact
interact(lambda health: 1 / 0, health=(1, 9));
"""


def test_a_widgets_error_is_the_cells_own_output(tmp_path):
    """The test of the lessons counts on this to notice a broken slider."""
    notebook = new_notebook(cells=[new_code_cell(BROKEN_SLIDER)])

    async def run():
        async with kernel_for(notebook, tmp_path) as client:
            await client.async_execute_cell(notebook.cells[0], 0)

    run_async(run())
    assert "ZeroDivisionError" in [output.get("ename") for output in notebook.cells[0].outputs]
