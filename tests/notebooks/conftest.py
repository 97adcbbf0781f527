import ast
from types import SimpleNamespace

import nbformat
import pytest

from samekind_widgets.papers.still import StillBox


@pytest.fixture
def run_here(monkeypatch, tmp_path):
    """Run a paper's notebook as papermill would, but in this process, which has loaded torch.

    Each cell must end in a widget, and no widget may be left waiting for a training.
    """
    kernel = SimpleNamespace(get_parent=lambda: {"content": {"allow_stdin": False}})
    shell = SimpleNamespace(kernel=kernel)
    monkeypatch.setattr("samekind_widgets.base.worker.get_ipython", lambda: shell)
    monkeypatch.delenv("SAMEKIND_DATA", raising=False)
    monkeypatch.chdir(tmp_path)

    def run(notebook, parameters):
        variables, stills = {}, []
        first, *cells = (c.source for c in nbformat.read(notebook, 4).cells if "outputs" in c)
        exec(first, variables)
        assert parameters.keys() <= variables.keys()
        variables |= parameters
        for cell in cells:
            *statements, last = ast.parse(cell).body
            exec(compile(ast.Module(statements, []), notebook, "exec"), variables)
            widget = eval(compile(ast.Expression(last.value), notebook, "eval"), variables)
            assert isinstance(widget, StillBox)
            stills += widget.stills()
        assert [text for text in stills if isinstance(text, str) and "appear" in text] == []

    return run


@pytest.fixture
def no_kernel(monkeypatch, run_here):
    """Have `samekind reproduce` do without a kernel, whose imports take ten seconds."""

    def execute(notebook, _executed, parameters):
        run_here(notebook, parameters)
        return nbformat.read(notebook, 4)

    monkeypatch.setattr("samekind.reproduction.run._execute", execute)
