from samekind.corpus.corpus import Corpus
from samekind.corpus.layout import Columns
from samekind.corpus.readers.options import Header
from samekind.corpus.sources import Source, read_table
from samekind.corpus.table import Table
from samekind.corpus.texts import text_key, tidy

__all__ = ["Columns", "Corpus", "Header", "Source", "Table", "read_table", "text_key", "tidy"]
