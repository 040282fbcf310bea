"""A few landmark outputs that stand for all the others, after Pandey and Vaze."""

from relviz.landmarks._checks import check_outputs
from relviz.landmarks._coverage import coverage_gains
from relviz.landmarks._regressor import LandmarkRegressor
from relviz.landmarks._rules import RULES, Rule, pick, select_landmarks
from relviz.landmarks._selector import LandmarkSelector
from relviz.landmarks._study import Study

__all__ = [
    "RULES",
    "LandmarkRegressor",
    "LandmarkSelector",
    "Rule",
    "Study",
    "check_outputs",
    "coverage_gains",
    "pick",
    "select_landmarks",
]
