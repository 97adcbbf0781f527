from samekind_widgets import App


def test_header_and_encoding_change_the_preview_and_reach_the_study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_bytes("Q1\nWhy?\nÅs was late\nToo dear\n".encode("mac_roman"))
    app = App(background=False)
    panel = app.start
    panel.picker.choose(tmp_path / "in.csv")

    panel.header.value, panel.encoding.value, panel.encoder.value = "1-2", "mac_roman", "tfidf"

    assert "Ås was late" in panel.preview.value
    assert panel.column.label == "Q1 (Why?)"
    panel.start.click()
    assert app.study.column("Why?").tolist() == ["Ås was late", "Too dear"]
