"""A language model behind the OpenAI-compatible chat protocol. It takes and gives plain strings."""

from samekind.llm import prompts
from samekind.llm.chat import Chat
from samekind.llm.model import ConsentNeeded, LanguageModel, Usage

__all__ = ["Chat", "ConsentNeeded", "LanguageModel", "Usage", "prompts"]
