from samekind.corpus.corpus import Corpus, Source, read_table, text_key, tidy
from samekind.corpus.readers.options import Header
from samekind.corpus.table import Table

__all__ = ["Corpus", "Header", "Source", "Table", "read_table", "text_key", "tidy"]
