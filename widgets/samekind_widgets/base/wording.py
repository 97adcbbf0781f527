"""Put the library's messages, which name arguments and flags, in the words of the screen."""

import re

# In order: a whole phrase comes before the words in it.
_WORDS = [
    (r"check its name and the network and try again, or use a model's folder as the encoder\. "
     r'encoder="tfidf" \(--encoder tfidf\) needs no download\.',
     "check the network and try again. Comparing by words alone, under Language on the start "
     "page, needs no download."),
    (r' ?clean=False \(--no-clean\) reads everything\.', ""),
    (r"study\.set_aside\(study\.non_answers\.index\) takes them out of the base\.",
     "To take them out of the base, open that group and set them aside."),
    (r" ?study\.repeated lists those\.", ""),
    (r"study\.add_sentiment\(\) makes one\.", "Add one in Code."),
    (r": study\.codebook\(.*", ". Choose another name."),
    (r", or start one with Study\(texts, path=\.\.\.\)", ""),
    (r"run Study\(\.\.\.\) again with this study's path", "open its file again and update it"),
    (r"with export_answers", "under “Pool answers”"),
    (r"as export_answers writes them", "as “Download my answers” gives them"),
    (r"Open it with Study\.open\(.*", "Open it on the start page."),
    (r",? with from_groups=True", ""),
    (r'encoder="auto" chooses', "Comparing by meaning, under Language on the start page, chooses"),
    (r'encoder="tfidf" \(--encoder tfidf\)', "words alone, under Language on the start page"),
    (r"Give them as embeddings=\.\.\., or name their column with --vector-column\.",
     "They can only be added from code."),
    (r"Name (it|the column that holds them) with text_column \(--text-column\)", r"Choose \1"),
    (r"(^|\. )n_clusters", r"\1The number of groups"),
    (r"n_clusters", "number of groups"),
    (r": see the column fits_no_group", ""),
    (r"Call audit\(100\), and code on", "Begin an audit in Code"),
    (r" ?add_theme makes a new one\.", ""),
    (r" move_theme moves (it|a theme)\.", ""),
    (r", or give \[\] to begin with none", ""),
    (r"raise max_tokens in options, or the server's context", "the server's limit is too low"),
    (r"Raise timeout, or lower concurrency", "Try again, or use a smaller model"),
    (r"wait, or lower concurrency", "wait, and try again"),
    (r"kept, in group -1", "kept, in no group"),
]  # fmt: skip
# Only the start page has controls for how a file is read. Elsewhere she mends the file itself.
_BY_CONTROLS = [
    (r"with sheet \(--sheet\)", "under Sheet"),
    (r'give header="([^"]*)" \(--header[^)]*\)', r"type \1 under Header rows"),
    (r"with header \(--header\)", "under Header rows"),
    (r"(with encoding )?\(--encoding\)", "under Encoding"),
]
_BY_SAVING = [
    (r"Name it with sheet \(--sheet\)", "Save it in a file of its own"),
    (r"name the key with sheet \(--sheet\)", "save them in a file of their own"),
    (r'give header="none" \(--header none\); if it is a title, give the header\'s row',
     "put a row of column names above it; if it is a title, delete it"),
    (r'give header="[^"]*" \(--header\)', "make the header one row"),
    (r"give its rows with header \(--header\)", "make the header the file's first row"),
    (r"name (it with|their|the right encoding with) encoding \(--encoding\)(; utf-8 [^.]*)?",
     "save it as UTF-8"),
]  # fmt: skip
# What is in these quotes is hers: a text, or the name of a group.
_QUOTED = re.compile("(“[^“”]*”)")


def in_screen_words(message: str, on_start_page: bool = False) -> str:
    pieces = _QUOTED.split(message)
    for pattern, words in _WORDS + (_BY_CONTROLS if on_start_page else _BY_SAVING):
        pieces[::2] = [re.sub(pattern, words, piece) for piece in pieces[::2]]
    return "".join(pieces)
