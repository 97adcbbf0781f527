from samekind.corpus.corpus import Corpus, Source, Table, read_table, text_key, tidy

__all__ = ["Corpus", "Source", "Table", "read_table", "text_key", "tidy"]
