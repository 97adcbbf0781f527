"""Files and tables to texts, and the catalogue of data sets."""

from samekind.corpus.corpus import Corpus, Source, text_key, tidy

__all__ = ["Corpus", "Source", "text_key", "tidy"]
