"""Code frames as they are written: catch-alls, shared names, exclusions and exclusive codes."""

import numpy as np
import pytest

from coding_helpers import FILLERS, THEMES, TOPICS, Sample, coded, embed, feedback
from samekind.coding import UNSAID, YES, Codes, Theme, wording
from samekind.coding.wording import Role

both_kinds = pytest.mark.parametrize("several", [False, True])


def by_names(texts, themes, several=True, **settings):
    return Sample(texts, **settings).learner(themes, several).fit(Codes.none(len(themes))).sample


@pytest.mark.parametrize(
    ("name", "role", "subject"),
    [
        ("Other", Role.OTHER, ""),
        ("MISCELLANEOUS", Role.OTHER, ""),
        ("Health (all other)", Role.OTHER, "Health"),
        ("Other: delivery", Role.OTHER, "delivery"),
        ("Sonstiges", Role.OTHER, ""),
        ("服务（其他）", Role.OTHER, "服务"),
        ("Staff – general", Role.GENERAL, "Staff"),
        ("Allgemein", Role.GENERAL, ""),
        ("Don't know / no answer", Role.EXCLUSIVE, "Don't know / no answer"),
        ("Weiß nicht", Role.EXCLUSIVE, "Weiß nicht"),
        ("Nothing", Role.EXCLUSIVE, "Nothing"),
        ("None of these", Role.EXCLUSIVE, ""),
        ("All is well (exclusive)", Role.EXCLUSIVE, "All is well"),
        ("Other guests", Role.PLAIN, "Other guests"),
        ("General manager", Role.PLAIN, "General manager"),
        ("Mother", Role.PLAIN, "Mother"),
        ("Missing", Role.PLAIN, "Missing"),
        ("Exclusive", Role.PLAIN, "Exclusive"),
        ("Refusal, rudeness", Role.PLAIN, "Refusal, rudeness"),
        ("99", Role.PLAIN, "99"),
    ],
)
def test_a_name_gives_a_role_and_a_subject(name, role, subject):
    assert (wording.role(Theme(name)), wording.subject(Theme(name))) == (role, subject)


@pytest.mark.parametrize(
    ("definition", "left"),
    [
        ("Fees, except parking", "Fees"),
        ("Fees (excl. parking). Bills", "Fees. Bills"),
        ("Any cost that does not match codes 1-6", "Any cost"),
        ("Fees NOTE: Parking is code 4. So are garages.", "Fees"),
        ("Gebühren außer Parken", "Gebühren"),
        ("费用，不包括停车", "费用"),
        ("Exceptional or exclusive offers", "Exceptional or exclusive offers"),
        ("The shoe does not fit, or I cannot use it", "The shoe does not fit, or I cannot use it"),
        ("The bill does not match the quote", "The bill does not match the quote"),
    ],
)
def test_a_definition_loses_its_exclusions_and_nothing_else(definition, left):
    assert wording.included(definition) == left


@both_kinds
def test_what_a_definition_excludes_does_not_draw_texts(several):
    texts, truth = feedback(300)
    price = Theme("Q0", description="cost, but not parking garage car lot driveway")
    found = by_names(texts, [price, *THEMES[1:]], several).decisions[:, 0]
    assert found[truth[:, 0]].mean() > 0.9
    assert found[truth[:, 2]].mean() < 0.05


@both_kinds
def test_a_shared_name_goes_by_its_parent_and_general_takes_what_its_siblings_leave(several):
    generator, kinds = np.random.default_rng(0), np.arange(360) % 6
    children = (["price"], ["weather"], [])
    parts = [(parent, *child) for parent in ("staff", "parking") for child in children]
    texts = [
        " ".join([*(generator.choice(TOPICS[own]) for own in parts[kind]), FILLERS[i // 9]])
        for i, kind in enumerate(kinds)
    ]
    themes = [Theme(child[0] if child else "General", parent) for parent, *child in parts]
    assert (by_names(texts, themes, several).probabilities.argmax(axis=1) == kinds).mean() > 0.85


@both_kinds
def test_other_is_likeliest_in_the_texts_that_no_theme_fits(several):
    texts, truth = feedback(300)
    chances = by_names(texts, [*THEMES[:3], Theme("Other")], several).probabilities[:, 3]
    assert truth[np.argsort(-chances)[:40], 3].mean() > 0.9


@both_kinds
@pytest.mark.parametrize("encoder", [embed, None])
@pytest.mark.parametrize(
    "themes",
    [
        [Theme("Other")],
        [Theme("Other"), Theme("Misc")],
        [Theme("Other", "price"), Theme("General", "price")],
        [Theme("None of these"), Theme("price", "a"), Theme("price", "b")],
    ],
)
def test_a_frame_of_little_but_catch_alls_has_chances(several, encoder, themes):
    chances = by_names(feedback(40)[0], themes, several, embed=encoder).probabilities
    assert ((chances >= 0) & (chances <= 1)).all()


@pytest.fixture(scope="module")
def with_exclusive():
    texts, truth = feedback(300, most=2)
    return Sample(texts).learner([*THEMES[:3], Theme("weather (exclusive)")]), truth


def test_an_exclusive_theme_holds_alone(with_exclusive):
    learner, truth = with_exclusive
    alone = truth.sum(axis=1) == 1
    for codes in (Codes.none(4), coded(truth, np.flatnonzero(alone)[:30])):
        found = learner.fit(codes).sample.decisions
        assert not found[found[:, 3], :3].any()
        assert found[alone & truth[:, 3], 3].mean() > 0.9


def test_a_yes_of_the_users_rules_out_what_cannot_go_with_it(with_exclusive):
    learner, truth = with_exclusive
    texts = (truth & (truth.sum(axis=1, keepdims=True) == 1)).argmax(axis=0)[[0, 3]]
    marks = np.array([[UNSAID, UNSAID, UNSAID, YES], [YES, UNSAID, UNSAID, UNSAID]], np.int8)
    assert np.array_equal(learner.fit(Codes(texts, marks)).of(texts).decisions, marks == YES)


def test_a_theme_that_the_user_codes_with_others_is_not_exclusive(with_exclusive):
    learner, truth = with_exclusive
    found = learner.fit(coded(truth, range(60))).sample.decisions
    assert (found == truth)[truth[:, 3] & (truth.sum(axis=1) > 1)].all(axis=1).mean() > 0.9


def test_capitals_cost_nothing_with_an_encoder_that_cannot_read_them():
    def cased(texts):
        return embed([text[::-1] if text.isupper() else text for text in texts])

    texts, truth = feedback(300, most=2)
    texts[::3] = [text.upper() for text in texts[::3]]
    themes = [Theme(theme.name.upper()) for theme in THEMES]
    found, plain = (by_names(texts, themes, embed=own).decisions for own in (cased, embed))
    assert np.array_equal(found, plain)
    assert (found == truth)[::3].mean() > 0.9


def test_codes_carry_over_to_misspellings_that_no_other_text_has():
    generator, kinds = np.random.default_rng(0), np.arange(200) % 4
    stems = np.array(["expensive", "manager", "driveway", "weather"])
    endings = ["".join(generator.choice(list("aeioust"), 4)) for _ in kinds]
    texts = [f"{stems[kind]}{endings[i]} {FILLERS[i // 5]}" for i, kind in enumerate(kinds)]
    learner = Sample(texts, embed=None).learner([Theme(f"Q{i}") for i in range(4)])
    truth = np.eye(4, dtype=bool)[kinds]
    found = learner.fit(coded(truth, range(60))).sample.decisions
    assert (found == truth)[60:].all(axis=1).mean() > 0.9
