import pytest

from samekind import InputError, Study, datasets
from samekind.codebooks.choosing import N_BEFORE_AHEAD
from samekind.codebooks.learning import CodedTexts
from samekind_widgets.workbench.code.deck import Deck, Option


@pytest.fixture
def survey():
    return datasets.load("grocery_survey").frame[:100]


@pytest.fixture
def study(survey):
    return Study(survey, n_clusters=2, encoder="tfidf")


@pytest.fixture
def deck(study, survey):
    return Deck(study.add_codebook("Topics", sorted(set(survey["themes"].sum()))))


def code(deck, survey, n):
    rows = []
    for _ in range(n):
        rows.append(deck.card().unit)
        deck.work_ahead()
        deck.code(rows[-1], survey["themes"][rows[-1]])
    return rows


def ticked(card):
    return [option.name for option in card.options if option.ticked]


def test_the_card_is_the_next_text_with_its_suggestions_ticked_and_first(deck):
    item, card = deck.book.next_text(), deck.card()

    assert (card.unit, card.text, ticked(card)) == (item.row, item.text, item.suggested)
    assert [option.name for option in card.options][: len(item.suggested)] == item.suggested
    assert len(card.options) == 9


def test_cards_made_ahead_have_the_texts_that_next_text_gives(deck, survey):
    alone = Study(survey, n_clusters=2, encoder="tfidf").add_codebook("Topics", deck.book.themes)
    n_ahead = 0

    for turn in range(22):
        if turn == 15:
            deck.book.audit(4)
            alone.audit(4)
        row = deck.card().unit
        assert row == alone.next_text().row
        deck.work_ahead()
        n_ahead += deck.ahead is not None
        themes = None if turn == 10 else survey["themes"][row]
        deck.code(row, themes)
        alone.code(row, themes)

    assert n_ahead == 22 - N_BEFORE_AHEAD - 1  # none follows the audit's last card


def test_few_themes_keep_their_keys_and_each_has_its_clause():
    texts = ["the parcel was late, but the price is fair", "late parcel", "fair price", "hello"]
    deck = Deck(Study(texts, encoder="tfidf").add_codebook("T", ["price", "parcel"]))

    deck.open(0)
    assert [(o.name, o.clause) for o in deck.card().options] == [
        ("price", "but the price is fair"),
        ("parcel", "the parcel was late"),
    ]
    deck.open(1)
    assert deck.card().options == [Option("price", False, ""), Option("parcel", True, "")]


def test_a_card_that_was_made_ahead_needs_no_learner(deck, survey, monkeypatch):
    rows = code(deck, survey, N_BEFORE_AHEAD + 3)
    rows.append(deck.card().unit)
    deck.work_ahead()
    monkeypatch.setattr(CodedTexts, "fit", property(lambda _: pytest.fail("it waited for a fit")))

    deck.code(rows[-1], [])

    assert len({*rows, deck.card().unit}) == len(rows) + 1 == deck.book.n_coded + 1


def test_a_second_key_for_the_same_card_codes_nothing(deck):
    row = deck.card().unit
    deck.code(row, ["Price"])
    deck.code(row, [])

    assert deck.book.codes["themes"].tolist() == ["Price"]


def test_a_new_theme_and_its_code_are_one_step_and_undo_brings_the_card_back(deck, study):
    row = deck.card().unit
    deck.code(row, ["Price"], new=["Odd"])
    assert deck.book.codes["themes"].tolist() == ["Price; Odd"]

    study.undo()

    assert "Odd" not in deck.book.themes.index
    assert (deck.card().unit, ticked(deck.card()), deck.book.n_coded) == (row, ["Price"], 0)


def test_a_code_that_is_refused_leaves_no_new_theme(study):
    deck = Deck(study.add_codebook("One", ["Price"], several=False))

    with pytest.raises(InputError, match="at most one theme"):
        deck.code(deck.card().unit, ["Price"], new=["Odd"])

    assert deck.book.themes.index.tolist() == ["Price"]


def test_editing_a_theme_keeps_the_text_and_drops_the_card_made_ahead(deck, survey):
    code(deck, survey, N_BEFORE_AHEAD)
    deck.open(row := int(deck.book.review("Price").index[0]))
    deck.work_ahead()

    deck.book.edit_theme("Price", "Money > Cost", "fees")

    assert deck.card().unit == row
    assert "Money > Cost" in [option.name for option in deck.card().options]
    assert deck.book.themes.loc["Money > Cost", "description"] == "fees"


def test_an_audit_is_dealt_in_its_order_and_counted_down(deck, survey):
    code(deck, survey, N_BEFORE_AHEAD)
    deck.book.audit(5)
    left = []
    while (card := deck.card()).audit_left:
        assert card.unit == deck.book.next_text().row
        left.append(card.audit_left)
        code(deck, survey, 1)

    assert left == list(range(len(left), 0, -1))
    assert "audit of 5 respondents" in deck.book.counts().attrs["about"]


def test_an_audits_cards_show_nothing_of_the_models_guess(deck, survey):
    code(deck, survey, N_BEFORE_AHEAD)
    deck.book.run(lambda text: ["Price"], 200, author="rules")
    deck.book.audit(10)
    blank = [Option(name, False, "") for name in deck.book.themes.index]

    while (card := deck.card()).audit_left:
        deck.open(card.unit)
        assert (card.options, card.theirs, deck.book.next_text().suggested) == (blank, {}, [])
        assert deck.card() == card
        code(deck, survey, 1)

    assert len(blank) > 9
    assert deck.book.n_coded > N_BEFORE_AHEAD + 5
    assert deck.book.next_text().suggested


def test_the_card_of_a_coded_text_ticks_only_what_was_coded(deck):
    deck.book.code(0, ["Price"])
    deck.book.split_theme("Price", ["Fees", "Offers"])
    assert deck.book.table.loc[0, ["Price > Fees", "Price > Offers"]].any()

    deck.open(0)

    assert (ticked(deck.card()), deck.card().is_own) == (["Price"], True)


def test_another_coders_themes_are_on_the_card(deck):
    deck.book.run(lambda text: ["Price"], 1, author="rules")
    deck.open(int(deck.book.codes.index[0]))

    assert deck.card().theirs == {"rules": ["Price"]}
