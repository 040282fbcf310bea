"""A few landmark outputs that stand for all the others, after Pandey and Vaze."""

from relviz.landmarks._checks import Columns, check_outputs
from relviz.landmarks._outputs import MeasuredOutputs, Outputs, PredictedOutputs
from relviz.landmarks._regressor import LandmarkRegressor
from relviz.landmarks._rules import RULES, Rule, select_landmarks
from relviz.landmarks._selector import LandmarkSelector

__all__ = [
    "RULES",
    "Columns",
    "LandmarkRegressor",
    "LandmarkSelector",
    "MeasuredOutputs",
    "Outputs",
    "PredictedOutputs",
    "Rule",
    "check_outputs",
    "select_landmarks",
]
