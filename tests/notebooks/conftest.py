import ast
import json
from types import SimpleNamespace

import nbformat
import pytest
from plotly.graph_objects import Figure

from samekind.reproduction.page import PLOTLY
from samekind_widgets.papers import still


@pytest.fixture
def run_here(monkeypatch, tmp_path):
    """Run a paper's notebook as papermill would, but in this process, which has loaded torch.

    Each cell must end in a widget, and no widget may be left waiting for a training. Returns the
    notebook with what the widgets displayed, which is also written to `executed`.
    """
    kernel = SimpleNamespace(get_parent=lambda: {"content": {"allow_stdin": False}})
    shell = SimpleNamespace(kernel=kernel)
    monkeypatch.setattr("samekind_widgets.base.worker.get_ipython", lambda: shell)
    monkeypatch.delenv("SAMEKIND_DATA", raising=False)
    monkeypatch.chdir(tmp_path)
    outputs = []

    def keep(mimetype, content):
        outputs.append(nbformat.v4.new_output("display_data", {mimetype: content}))

    monkeypatch.setattr(still, "display", lambda shown: keep("text/html", shown.data))
    monkeypatch.setattr(still, "print", lambda text: keep("text/plain", text), raising=False)
    monkeypatch.setattr(Figure, "show", lambda f, *_, **__: keep(PLOTLY, json.loads(f.to_json())))

    def run(notebook, executed, parameters):
        variables, content = {}, nbformat.read(notebook, 4)
        first, *cells = (cell for cell in content.cells if "outputs" in cell)
        exec(first.source, variables)
        assert parameters.keys() <= variables.keys()
        variables |= parameters
        for cell in cells:
            *statements, last = ast.parse(cell.source).body
            exec(compile(ast.Module(statements, []), notebook, "exec"), variables)
            widget = eval(compile(ast.Expression(last.value), notebook, "eval"), variables)
            assert isinstance(widget, still.StillBox)
            widget._ipython_display_()
            cell.outputs, outputs[:] = list(outputs), []
            assert not [o for o in cell.outputs if "appear" in o.data.get("text/plain", "")]
        nbformat.write(content, executed)
        return content

    return run


@pytest.fixture
def no_kernel(monkeypatch, run_here):
    """Have `samekind reproduce` do without a kernel, whose imports take ten seconds."""
    monkeypatch.setattr("samekind.reproduction.run._execute", run_here)
