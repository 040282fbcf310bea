"""Every check passes right answers in any style, and fails every mutant of its solution."""

import warnings
from copy import deepcopy
from dataclasses import replace
from inspect import signature

import numpy as np
import pytest

from relviz import course, equations
from tests.course.answers import RIGHT
from tests.course.mutants import mutants

# Drawing takes most of a check's time, and test_check.py covers it.
UNDRAWN = {name: replace(exercise, picture=None) for name, exercise in course.EXERCISES.items()}
every_exercise = pytest.mark.parametrize("exercise", UNDRAWN.values(), ids=UNDRAWN)

# Students hold copies of lessons with these cells.
RELEASED = """entropy(p); mutual_information(counts); kl_divergence(p, q);
    activations(X, centers, sigma); class_given_neuron(responses, one_hot);
    online_update(w, x, rate, p_j, p_l); posterior(responses, log_probs);
    fisher_information(p, gradients); local_distance(delta, J); winner(x, codebook, J, blend);
    som_update(codebook, x, rate, apart, width); landmark_information(B, rows);
    greedy_step(B, chosen); held_out_accuracy(train_hits, test_hits); p_value(score, shuffled)"""


def define(source):
    """The function, as a notebook with the lessons' imports would make it."""
    namespace = {"np": np, "equations": equations}
    with warnings.catch_warnings(action="ignore"):
        exec(source, namespace)
    return namespace[source.removeprefix("def ").partition("(")[0]]


def test_the_released_exercises_keep_their_names_and_arguments():
    heads = {f"{name}{signature(each.solution)}" for name, each in course.EXERCISES.items()}
    assert {head.strip() for head in RELEASED.split(";")} <= heads


@every_exercise
def test_the_solution_on_show_passes(exercise):
    feedback = exercise.check(define(course.solution(exercise.name).text))
    assert feedback
    assert repr(feedback) == f"Right. {exercise.praise}"


@every_exercise
def test_the_blank_is_unfinished(exercise):
    feedback = exercise.check(define(exercise.blank))
    assert not feedback
    assert repr(feedback).startswith("Not finished. Replace each ...")


@every_exercise
def test_each_named_mistake_fails_with_its_own_message(exercise):
    assert exercise.mistakes
    for message in exercise.mistakes:
        feedback = exercise.check(exercise.wrong_answer(message))
        assert (feedback.verdict, feedback.message) == ("Not yet", message)


@every_exercise
def test_right_answers_in_other_styles_pass(exercise):
    assert len(RIGHT[exercise.name]) >= 3
    for answer in RIGHT[exercise.name]:
        exercise.check(answer, strict=True)


def behaves_the_same(mutant, solution, cases):
    for case in cases:
        try:
            with warnings.catch_warnings(action="ignore"):
                result, right = mutant(*deepcopy(case)), solution(*case)
            if np.shape(result) != np.shape(right) or not np.allclose(result, right):
                return False
        except Exception:
            return False
    return True


@every_exercise
def test_a_mutant_passes_only_if_it_behaves_as_the_solution_does(exercise):
    rng, unnamed = np.random.default_rng(1), replace(exercise, mistakes={})
    unseen = [exercise.random_case(rng) for _ in range(600)]
    sources = sorted(set(mutants(exercise.source)))
    passed = [source for source in sources if unnamed.check(define(source))]
    assert len(passed) < len(sources) / 3
    for source in passed:
        assert behaves_the_same(define(source), exercise.solution, unseen), source


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("blend * ", "", "needs its weight λ"),
        ("(x - m)", "m", "ignores x"),
        ("@", "*", "written with @"),
    ],
)
def test_a_wrong_winner_is_not_right_by_luck(old, new, told):
    assert told in course.check(define(course.solution("winner").text.replace(old, new))).message
