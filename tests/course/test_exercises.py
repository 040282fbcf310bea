import numpy as np
import pytest

from relviz import course, equations
from relviz.course import _check
from relviz.course._exercises import EXERCISES

every_exercise = pytest.mark.parametrize("exercise", EXERCISES.values(), ids=EXERCISES)


@pytest.fixture(autouse=True)
def no_pictures(monkeypatch):
    """They take most of a check's time, and test_check.py covers them."""
    monkeypatch.setattr(_check, "beside", lambda *_: b"")


def run_cell(source):
    """What a notebook would show for an exercise's cell."""
    definition, call = source.rsplit("\n", 1)
    namespace = {"np": np, "equations": equations, "course": course}
    exec(definition, namespace)
    return eval(call, namespace)


def test_there_are_at_least_twelve():
    assert len(EXERCISES) >= 12


@every_exercise
def test_the_solution_on_show_passes(exercise):
    feedback = run_cell(f"{course.solution(exercise.name).text}\ncourse.check({exercise.name})")
    assert feedback
    assert repr(feedback) == f"Right. {exercise.praise}"


@every_exercise
def test_the_blank_is_unfinished(exercise):
    feedback = run_cell(exercise.cell)
    assert not feedback
    assert repr(feedback).startswith("Not finished. Replace each ...")


@every_exercise
def test_each_usual_mistake_fails_with_its_own_message(exercise):
    assert len(exercise.mistakes) >= 3
    for mistake in exercise.mistakes:
        feedback = course.check(exercise.answer(mistake))
        assert (feedback.verdict, feedback.message) == ("Not yet", mistake.message)


def scores_by_rows(train_hits, test_hits):
    units, classes = np.repeat(np.argwhere(test_hits), test_hits[test_hits > 0], axis=0).T
    return np.mean(train_hits.argmax(axis=1)[units] == classes)


# The package's own equations, or another way to the same number.
ORACLES = {
    "entropy": equations.entropy,
    "mutual_information": equations.mutual_information,
    "kl_divergence": equations.kl_divergence,
    "activations": equations.activations,
    "class_given_neuron": lambda y, t: equations.class_given_neuron(1e9 * y, t),
    "online_update": equations.online_update,
    "posterior": equations.posterior,
    "fisher_information": equations.fisher_information,
    "local_distance": equations.local_distance,
    "winner": lambda x, m, J, blend: equations.local_distance(m - x, J, blend).argmin(),
    "som_update": lambda m, x, rate, apart, width: equations.som_update(
        m, x, rate, equations.neighborhood((1, 9), 0, width)[apart]
    ),
    "landmark_information": equations.landmark_information,
    "greedy_step": equations.greedy_step,
    "held_out_accuracy": scores_by_rows,
    "p_value": lambda score, shuffled: np.mean(np.r_[score, shuffled] >= score),
}


@every_exercise
def test_an_independent_answer_passes(exercise):
    def answer(*arguments):
        return ORACLES[exercise.name](*arguments)

    answer.__name__ = exercise.name
    assert course.check(answer)
