from samekind.corpus.corpus import Corpus, Source, Table, read_table, text_key, tidy
from samekind.corpus.readers.options import Header

__all__ = ["Corpus", "Header", "Source", "Table", "read_table", "text_key", "tidy"]
