"""Model-written answers, and the ways to save and read them that the readers' tests share."""

import csv
import io

import openpyxl

from samekind.corpus import Columns, Corpus

ANSWERS = [
    "My parcel arrived nine days late",
    "I was charged twice, and nobody answers",
    'They said "soon"; it never came',
    "The login page rejects my username",
    "Why is the bill higher than advertised?",
    "Staff were kind\nbut the queue was long",
    "The app freezes when I open my orders",
    "Nothing to add, thanks for asking",
]


def read(path, text_column=None, sheet=None, **options):
    notes = []
    corpus = Corpus.read(path, Columns(text_column), notes.append, sheet=sheet, **options)
    return corpus.frame, corpus.frame.iloc[:, corpus.layout.texts[0][0]].tolist(), notes


def delimited(rows, **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows(rows)
    return buffer.getvalue()


def saved(tmp_path, content, name="in.csv", encoding="utf-8"):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_bytes(content.encode(encoding))
    return tmp_path / name


def workbook(tmp_path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "in.xlsx")
    return tmp_path / "in.xlsx"
