"""Draft a code frame from the texts. A language model is optional, and only tidies the draft."""

from samekind.codebooks.drafting.draft import N_THEMES, draft
from samekind.codebooks.drafting.tidying import tidied

__all__ = ["N_THEMES", "draft", "tidied"]
