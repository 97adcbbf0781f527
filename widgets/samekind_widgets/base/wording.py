"""Word the library's messages for a screen, which has controls in place of arguments and flags."""

from samekind.errors import GENERAL, Message

#: Templates by code. Each is formatted with the message's fields and its `cause`.
WORDING = {
    "no_model": "{cause} A model is downloaded once, so check the network and try again. "
    "Comparing by words alone, under Language on the start page, needs no download.",
    "english_model": "{cause} Choose “By meaning”, under Language on the start page, to get "
    "a model for your texts' languages.",
    "unlearnt_language": "{cause} Try words alone, under Language on the start page.",
    "empty_column": "{cause} Choose the column that holds them.",
    "unclear_column": "{cause} Choose one of these, which have the most prose first: {listed}.",
    "empty_rows": "{rows} had no text: kept, in no group.",
    "unused_option": "The {option} that you gave does not apply to {what}, and was not used.",
    "saved_study": "{cause} Open it on the start page.",
    "other_texts": "{cause} Start a new study, or open that one on the start page.",
    "bad_n_clusters": "The number of groups is {given}. Give a whole number from 1 to {n_texts:,}, "
    "which is the number of distinct texts, or leave it empty to have it found.",
    "own_vectors_needed": "{cause} They can only be added from code.",
    "other_weights": "{cause} Put the earlier model back, or open the study's input again and "
    "update it: that reads all its texts again, and keeps your answers.",
    "file_replaced": "{cause} Save this one's answers under “Pool answers”, or open the file "
    "again.",
    "answers_table_columns": "{cause} Use a file from “Download my answers”.",
    "codebook_exists": "{cause} Choose another name.",
    "empty_theme_table": "{cause} Fill it in.",
    "waves_kept": "{cause} Recode them under Next month in Deliver.",
    "not_audited": "{cause} Begin an audit in Code.",
    "no_sentiment_book": "{cause} Add one in Code.",
    "sentiment_needs_codebook": "{cause} Press “Code with these groups” in Find.",
    "no_study": "{cause} Check the path.",
    "server_timeout": "{cause} Check that it is running, or allow more time under More settings.",
    "server_limit": "{cause} Wait, and try again, with fewer requests at once under More settings.",
}
#: Advice on reading a file: for the start page, which has controls for that, and for other pages.
READING = {
    "unclear_sheet": (
        "Choose one of these under Sheet: {listed}.",
        "It has {listed}. Save the right one in a file of its own.",
    ),
    "other_keys": (
        "For those under {others}, choose the key under Sheet.",
        "For those under {others}, save them in a file of their own.",
    ),
    "header_found": (
        "If not, give its rows under Header rows.",
        "If not, make the header the file's first row.",
    ),
    "header_may_be_text": (
        "If it is a text, type none under Header rows; if it is a title, type the header's row.",
        "If it is a text, put a row of column names above it; if it is a title, delete it.",
    ),
    "row_may_be_header": (
        "If it belongs to the header, type {rows} under Header rows.",
        "If it belongs to the header, make the header one row.",
    ),
    "other_encoding": (
        "If it is in another encoding, name that under Encoding.",
        "If it is in another encoding, save it as UTF-8.",
    ),
}


def in_screen_words(text: str, on_start_page: bool = False) -> str:
    """Return a message as a screen says it. A code that is in no table gets its cause alone."""
    message = Message.of(text)
    if message.code == GENERAL:
        return text
    template = WORDING.get(message.code, "{cause}")
    if message.code in READING:
        template += " " + READING[message.code][not on_start_page]
    return template.format_map(message.fields | {"cause": message.cause})
