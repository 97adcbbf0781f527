"""Whether an open-end asks for praise or for faults, and whether an answer declines to give any.

Both use fixed phrases, since sentence vectors hardly distinguish "like most" from "like least".
"""

from collections.abc import Sequence

import numpy as np
import regex

from samekind._util.arrays import Flags
from samekind.features.clauses import CONTRAST


def _either(spaced: Sequence[str], unspaced: str) -> str:
    """Join patterns for whole words with one for scripts that have no spaces."""
    return rf"\b(?:{'|'.join(spaced)})\b|{unspaced}"


_FLAGS = regex.IGNORECASE | regex.VERSION1
# English, German, French, Spanish and Portuguese, Italian and Dutch, Turkish and Russian,
# Vietnamese and Arabic; then Chinese, Japanese and Korean.
_FAULTS = _either(
    [
        r"(?:not|\w+n['’]t|least|less)(?: you| so| as| go| work)* (?:lik|enjoy|good|well|satisf"
        r"|happy|recommend|useful|helpful|favou?rite)\w*",
        r"(?:lik|enjoy|valu)\w* (?:the )?(?:least|less)",
        r"(?:could|can|should|would|might)\b.*\bbetter"
        r"|(?:would|could|should) (?:you|we) (?:like to )?change|do (?:better|differently)",
        r"dislik\w*|improve|improvements?|be improved|bad|badly|worst|wrong|weakness\w*|frustrat\w*"
        r"|disappoint\w*|dissatisf\w*|unhappy|annoy\w*|complaints?|negatives?|cons|disadvantages?"
        r"|was missing|problems|suggestions?|(?:did|are|do) you (?:cancel|leav)\w*",
        r"(?:nicht|weniger|wenigsten)(?: so| gut)* (?:gefallen|gut|zufrieden)|(?:gefällt|gefiel)"
        r" \w+ (?:nicht|weniger)(?: so| gut)*|besser machen|verbesser\w*|gestört|schlecht|kritik",
        r"(?:pas|moins) (?:aimé|plu|apprécié)|déplu|amélior\w*|points? faibles?",
        r"(?:no|menos|não) (?:le |te |les )?(?:ha )?g[uo]st\w*|g[uo]st\w* menos|me[jl]h?orar\w*",
        r"(?:non \w+ è|meno) piaciuto|piaciuto (?:di )?meno|migliorare|verbeter\w*|kan beter",
        r"beğenmedi\w*|iyileştir\w*|geliştir\w*|не (?:по)?нрав\w*|улучш\w*|недостатк\w*",
        r"không (?:thích|hài lòng)|chưa hài lòng|cải thiện",
        r"(?:لم|لا) يعجب\w*|\w*تحسين\w*",
    ],
    "不[满滿]意?|不喜[欢歡]|改[进進善]|不足|缺[点點]|不満|悪かった|개선|불만|아쉬",
)
_PRAISE = _either(
    [
        r"(?<!would )you (?:\w+ )?like(?! to\b)|liked|likes|love[ds]?|enjoy(?:ed)?",
        r"good|best(?! describ)|(?:do|did|doing|done|went|work\w*) well|(?:get\w*|doing) right",
        r"appreciated?|value most|strengths?|favou?rite|impressed|positives?|pros|advantages?",
        r"gefallen|gefällt|gefiel|gut|stärken",
        r"aimé|plu|apprécié|points? forts?",
        r"gust(?:a|ó|ado)|gost(?:a|ou)",
        r"piaciuto|piace|goed",
        r"beğendi\w*|(?:по)?нрав\w*|достоинств\w*",
        r"thích|hài lòng nhất",
        r"[أي]عجب\w*",
    ],
    "最[满滿]意|喜[欢歡]|[优優][点點]|良かった|よかった|좋았",
)
# "How good was it?" and "Did you like it?" ask for a verdict either way.
_OPEN = r"\bhow (?:good|bad|well|much|likely|did you|do you)\b|^\W*(?:did|do) you (?:like|enjoy)\b"
_OPEN += r"|\bwie (?:gut|hat|gefällt)\b|\bor not\b"
# "Nothing" as a clause of its own, at the start. "Nothing works" is a complaint.
_NOTHING = (
    r"\W*(?:(?:absolutely|honestly|really|no|gar|absolut),? )?"
    r"(?:(?:nothing|none|not much|not a thing|(?:I )?can(?:no|['’])?t think of anything)"
    r"(?: (?:at all|really|much|whatsoever|in particular|comes to mind|(?:that )?I can think of"
    r"|(?:needs? )?to (?:add|improve|change|complain about)|could (?:be|have been) better))*"
    r"|nichts|rien|nada|niente|nulla|niets|inget|nic|ничего|hiçbir şey|tidak ada"
    r"|không có(?: gì)?|لا شيء|لا يوجد|कुछ नहीं|ไม่มี|없음|없습니다"
    r"|[没沒]有?(?:什么|什麼)?|[无無]|特に(?:なし|ない|ありません))"
    r" *(?:$|[\p{P}--['’]]|\n)"
)
_EXCEPTION = _either(["apart from|other than|only|außer|sauf|salvo|excepto"], "除了")


def leaning(wording: str) -> int:
    """Return 1 if a question asks for praise, -1 if for faults, and 0 if for both or neither."""
    if regex.search(_OPEN, wording, _FLAGS):
        return 0
    rest, n_faults = regex.subn(_FAULTS, " ", wording, flags=_FLAGS)
    return bool(regex.search(_PRAISE, rest, _FLAGS)) - bool(n_faults)


def decline(texts: Sequence[str]) -> Flags:
    """Mark the answers that begin by saying that there is nothing to name, with no exception."""
    nothing, exception = regex.compile(_NOTHING, _FLAGS), regex.compile(_EXCEPTION, _FLAGS)
    return np.array(
        [
            bool(nothing.match(text)) and not (CONTRAST.search(text) or exception.search(text))
            for text in texts
        ],
        dtype=bool,
    )
