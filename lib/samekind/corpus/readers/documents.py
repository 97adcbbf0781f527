"""Files that are one text each: plain text, Word, PDF, HTML and mail."""

import email.policy
import re
import zipfile
import zlib
from collections.abc import Sequence
from contextlib import closing, suppress
from email.headerregistry import HeaderRegistry, UnstructuredHeader
from pathlib import Path
from typing import Any

import pandas as pd

from samekind import tasks
from samekind.corpus.readers import grid
from samekind.corpus.readers.decoding import decode, decoded
from samekind.errors import InputError, Message, Note, count, some

PLAIN_TEXT = (".txt", ".md")
PAGES = (".html", ".htm")
DOCUMENTS = (*PLAIN_TEXT, ".docx", ".pdf", *PAGES, ".eml")

_NOT_SHOWN = ["head", "script", "style", "noscript", "template", "svg", "nav", "rt", "rp"]
_HIDDEN = '[hidden], [style*="display:none" i], [style*="display: none" i]'
_BLOCKS = (
    "p, div, br, hr, li, dt, dd, tr, td, th, h1, h2, h3, h4, h5, h6, pre, blockquote, section, "
    "article, header, footer, aside, main, caption, figcaption, summary, address, option"
)
# Marks the ends of blocks while a page's own line ends, which mean nothing, are folded.
_BREAK = "\u2029"
# A text box is in a Word file twice, the second time for older programs.
_PARAGRAPHS = ".//w:p[not(ancestor::*[local-name()='Fallback'])]"
# A paragraph's own `text` leaves out tracked insertions and the contents of form fields. Hidden
# text and the prompt of an empty field are not read.
_RUNS = (
    "(./w:r | ./*[not(self::w:moveFrom)]/w:r | ./*/*/w:r)"
    "[not(w:rPr/w:vanish[not(@w:val='0' or @w:val='false')])]"
    "[not(ancestor::w:sdt[1]/w:sdtPr/w:showingPlcHdr)]"
)
#: The encodings that these labels really mean. The Western labels are unreliable, and ignored.
_MEANT = {
    "us-ascii": None,
    "iso-8859-1": None,
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "cp950",
    "shift_jis": "cp932",
    "euc-kr": "cp949",
    "ks_c_5601-1987": "cp949",
    "iso-8859-8-i": "iso-8859-8",
    "tis-620": "cp874",
    "windows-874": "cp874",
}
_META_CHARSET = re.compile(rb"""<meta[^>]+charset=["']?([\w-]+)""", re.IGNORECASE)


class DamagedDocument(InputError):
    """A file that its library cannot open. It does not stop the reading of its folder."""


def read_documents(
    folder: Path, names: Sequence[Path], encoding: str | None, note: Note
) -> pd.DataFrame:
    """Return a row for each file. One that is damaged or has no text keeps its row, empty."""
    rows: list[dict[str, Any]] = []
    recoded: list[str] = []
    faults, blank = [], []
    for name in tasks.each(names, "Reading"):
        row: dict[str, Any] = {"file": name.as_posix(), "text": ""}
        try:
            row |= read_document(folder / name, encoding, recoded.append)
        except DamagedDocument as error:
            faults.append(str(error))
        else:
            if name.suffix.lower() == ".pdf" and not row["text"]:
                blank.append(name)
        rows.append(row)
    if recoded:
        n_files = count(len(recoded), "file")
        note(Message.of(recoded[0]).prefixed(f"{n_files} not in UTF-8, such as "))
    if faults:
        note(f"{count(len(faults), 'file')} read as empty. {' '.join(faults[:8])}")
    if blank:
        note(f"{count(len(blank), 'PDF')} with no text, as scans have before OCR: {some(blank)}.")
    return grid.narrowed(pd.DataFrame(rows, dtype=object))


def read_document(path: Path, encoding: str | None, note: Note) -> dict[str, Any]:
    """Return a file's cells: its `text`, and whatever else its kind has."""
    match path.suffix.lower():
        case ".docx":
            return {"text": _word_text(path)}
        case ".pdf":
            return {"text": _pdf_text(path)}
        case ".eml":
            return _mail(path, encoding, note)
        case ".html" | ".htm":
            content = path.read_bytes()
            found = _META_CHARSET.search(content[:1024])  # as far as a browser looks
            label = found and found[1].decode()
            return {"text": _page_text(_labelled(content, path.name, note, encoding, label))}
    return {"text": decode(path, note, encoding)}


def _labelled(
    content: bytes, name: str, note: Note, encoding: str | None, label: str | None
) -> str:
    """Use the given encoding, else the content's own label if it fits, else chardet's guess."""
    if not encoding and (meant := label and _MEANT.get(label.lower(), label)):
        # Saving a page as UTF-8 keeps its old label, and code pages accept any bytes.
        for tried in [meant] if content.isascii() else ["utf-8-sig", meant]:
            with suppress(LookupError, UnicodeError):
                return content.decode(tried)
    return decoded(content, name, note, encoding)


def _word_text(path: Path) -> str:
    import docx
    from docx.opc.exceptions import OpcError

    try:
        body = docx.Document(str(path)).element.body
    except (OpcError, zipfile.BadZipFile, zlib.error, KeyError, ValueError, SyntaxError) as error:
        raise DamagedDocument(
            f"{path.name} cannot be read as a Word file: it is damaged, has a password, or is in "
            "the Strict Open XML format."
        ) from error
    lines = ("".join(run.text for run in line.xpath(_RUNS)) for line in body.xpath(_PARAGRAPHS))
    return "\n".join(filter(None, lines))


def _pdf_text(path: Path) -> str:
    import pypdfium2

    try:
        with closing(pypdfium2.PdfDocument(path)) as document:
            document.init_forms()
            if document.formenv:  # flattening makes a form's answers part of the page
                for page in document:
                    page.flatten()
            text = "\n".join(page.get_textpage().get_text_range() for page in document)
    except pypdfium2.PdfiumError as error:
        raise DamagedDocument(f"{path.name} cannot be read as a PDF ({error}).") from error
    # PDFium puts U+FFFE where a word is hyphenated over two lines.
    return text.replace("\r\n", "\n").replace("\ufffe", "").strip()


def _page_text(html: str) -> str:
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(html)
    page.strip_tags(_NOT_SHOWN, recursive=True)
    for hidden in reversed(page.css(_HIDDEN)):  # inner ones first
        hidden.decompose()
    for block in page.css(_BLOCKS):
        block.insert_before(_BREAK)
        block.insert_after(_BREAK)
    lines = (re.sub(r"\s+", " ", line).strip() for line in page.text().split(_BREAK))
    return "\n".join(filter(None, lines))


def _mail(path: Path, encoding: str | None, note: Note) -> dict[str, Any]:
    """Return the body as the text, without attachments, and the subject, sender and date."""
    kinds: Any = HeaderRegistry()
    kinds.map_to_type("from", UnstructuredHeader)  # the parser of addresses fails on some
    policy = email.policy.default.clone(header_factory=kinds)
    mail = email.message_from_bytes(path.read_bytes(), policy=policy)
    text = ""
    if (body := mail.get_body(("plain", "html"))) is not None:
        content: Any = body.get_payload(decode=True)
        try:
            text = _labelled(content, path.name, note, encoding, body.get_content_charset())
        except InputError as error:
            cause = error.message.cause
            raise DamagedDocument(f"The body of {path.name} cannot be read: {cause}") from error
        if body.get_content_subtype() == "html":
            text = _page_text(text)
    sent = getattr(mail["date"], "datetime", None)
    return {
        "text": text.replace("\r\n", "\n").strip(),
        "subject": str(mail["subject"] or ""),
        "from": str(mail["from"] or ""),
        # By the sender's clock, since one column cannot hold several time zones.
        "date": sent and sent.replace(tzinfo=None),
    }
