"""Questions: the mechanism, and the ones that the lessons ask."""

import re
from collections import Counter

import pytest

from relviz import course
from tests.lessons import NOTEBOOKS, is_question, question

QUESTIONS = [question(c) for book in NOTEBOOKS.values() for c in book.cells if is_question(c)]


def test_only_the_replies_say_which_choice_is_right():
    one, other = course.predict("Q", "a", {"B": "why"}), course.predict("Q", "B", {"a": "why"})
    assert repr(one) == repr(other) == "Predict. Q\n- a\n- B"
    pages = [asked._repr_html_() for asked in (one, other)]
    assert pages[0] != pages[1]
    assert len({re.sub('<p style="display: none">.*?</p>', "", page) for page in pages}) == 1


def test_its_name_outlives_a_mended_reply_but_not_other_choices():
    def name(*arguments):
        return re.search('data-name="(.+?)"', course.predict(*arguments)._repr_html_())[1]

    assert name("Q", "a", {"b": "1"}) == name("Q", "a", {"b": "2"}) != name("Q", "a", {"c": "1"})


def test_text_stays_text():
    text = '"><i>x'
    assert "<i>" not in course.predict(text, text, {text + "y": text})._repr_html_()


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("a", ["b"], "must be a dict"),
        ("a", {}, "must be a dict"),
        (1, {"1": "why"}, "must differ"),
        ("", {"b": "why"}, "none be empty"),
    ],
)
def test_a_question_that_cannot_be_asked_is_refused(right, wrong, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        course.predict("Q", right, wrong)


def test_the_lessons_ask_thirty_questions_and_each_wrong_choice_has_its_own_reply():
    replies = [reply for _, _, wrong in QUESTIONS for reply in wrong.values()]
    assert len(QUESTIONS) >= 30
    assert len(set(replies)) == len(replies) >= 2 * len(QUESTIONS)


@pytest.mark.parametrize("order", [str.casefold, len])
def test_neither_place_nor_length_gives_the_answer_away(order):
    places = Counter(sorted([r, *wrong], key=order).index(r) for _, r, wrong in QUESTIONS)
    assert max(places.values()) < 0.4 * len(QUESTIONS)


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_question_is_folded_and_stands_before_its_picture_and_explanation(name):
    cells = NOTEBOOKS[name].cells
    for k, cell in enumerate(cells):
        assert "**Predict.**" not in cell.source
        if is_question(cell):
            picture, explanation = cells[k + 1 : k + 3]
            assert cell.metadata.jupyter.source_hidden
            assert picture.cell_type == "code"
            assert picture.metadata.get("tags") == cell.metadata.get("tags")
            assert explanation.source.startswith("**What you see.**")
            assert "\n#" not in explanation.source  # or the next section would wait too
