import os
from pathlib import Path

from samekind_widgets.base.file_picker import FilePicker


def test_an_entry_that_the_system_guards_does_not_hide_the_others(tmp_path, monkeypatch):
    (tmp_path / "inner").mkdir()
    for name in ("guarded.sys", "texts.csv"):
        (tmp_path / name).touch()
    stat, errors = os.stat, []

    def guarding(path, **more):
        if Path(path).name == "guarded.sys":
            raise PermissionError(13, "Access is denied")
        return stat(path, **more)

    monkeypatch.setattr(os, "stat", guarding)
    picker = FilePicker(tmp_path, lambda _: None, errors.append)

    assert errors == []
    assert picker.menu.labels[:-1] == ["texts.csv", "inner/"]


def test_a_typed_name_is_found_among_the_files_that_the_menu_lists(tmp_path):
    (work := tmp_path / "samekind-work").mkdir()
    (tmp_path / "may.csv").touch()
    chosen = []

    FilePicker(work, chosen.append, print).path.value = "may.csv"

    assert chosen == [tmp_path / "may.csv"]
