"""Which languages the built-in models have learnt, and a note where the texts are in another."""

from collections.abc import Sequence

from samekind.errors import Message
from samekind.features import encoders

# As the two multilingual models' makers list them. The detector calls some Norwegian "no" or "nn",
# and some Croatian or Serbian "bs".
_MANY_CODES = (
    "ar bg bs ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku "
    "lt lv mk mn mr ms my nb nl nn no pl pt ro ru sk sl sq sr sv th tr uk ur vi zh"
)
_MANY = frozenset(_MANY_CODES.split())
_ENGLISH = frozenset(["en"])
LANGUAGES = {
    encoders.ENGLISH: _ENGLISH,
    encoders.ENGLISH_ON_GPU: _ENGLISH,
    encoders.BEST_ENGLISH: _ENGLISH,
    encoders.SECOND_ENGLISH: _ENGLISH,
    encoders.MULTILINGUAL: _MANY,
    encoders.BEST_MULTILINGUAL: _MANY,
}


def note(model: str | None, languages: Sequence[str]) -> str | None:
    """Say which of the texts' languages a model lacks. Of other models nothing is known."""
    # sentence-transformers finds its own models without their owner's name.
    known = LANGUAGES.get(model or "") or LANGUAGES.get(f"sentence-transformers/{model}")
    if known is None or not (lacking := [code for code in languages if code not in known]):
        return None
    names = " and ".join(map(_in_english, lacking))
    if known is _ENGLISH:
        code, way_out = "english_model", 'encoder="auto" chooses one by the texts\' languages.'
        why = "has learnt only English"
    else:
        code = "unlearnt_language"
        way_out = 'Try encoder="tfidf" (--encoder tfidf), or a model for their language.'
        why = "is the one for texts that are not all English, but has not learnt that language"
    share = "The" if len(lacking) == len(languages) else "Some"
    cause = f"{share} texts seem to be in {names}. The model {model} {why}"
    return Message(f"{cause}, so it may group them poorly.", code, way_out=way_out)


def _in_english(code: str) -> str:
    from babel import Locale

    name = None if code == "und" else Locale("en").languages.get(code)
    return name or "a language that could not be named"
