"""Draft a code frame from the texts. A language model is optional, and only tidies the draft."""

from samekind.codebooks.drafting.draft import GENERAL, N_THEMES, described, draft, theme_name
from samekind.codebooks.drafting.tidying import tidied

__all__ = ["GENERAL", "N_THEMES", "described", "draft", "theme_name", "tidied"]
