"""A long call shows its progress in a notebook, and is quiet in a script."""

import nbclient
import nbformat

CODE = """
import manasci
from tests.made_up_games import MadeUpGame
advice = manasci.advise(MadeUpGame("strength").log(100), models="strength"{more})
"""


def test_a_script_is_told_nothing(capsys):
    exec(CODE.format(more=""))
    assert capsys.readouterr() == ("", "")


def test_a_notebook_is_told_each_step_unless_it_declines(request):
    cells = [nbformat.v4.new_code_cell(CODE.format(more=more)) for more in ("", ", progress=False")]
    notebook = nbformat.v4.new_notebook(cells=cells)
    nbclient.execute(notebook, cwd=str(request.config.rootpath))
    assert "Refitting on every game" in "".join(output.text for output in notebook.cells[0].outputs)
    assert not notebook.cells[1].outputs
