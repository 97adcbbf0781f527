import pytest

from samekind_widgets.workbench.map_layout import MapLayout


@pytest.fixture
def no_map(monkeypatch):
    """Have workbenches lay out no map, which is slow."""
    monkeypatch.setattr(MapLayout, "_lay_out", lambda _: None)
