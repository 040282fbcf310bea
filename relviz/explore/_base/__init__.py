"""What every explorer is made of: a build function, and declared controls."""

from relviz.explore._base._controls import (
    NEW_SEED,
    Action,
    Control,
    Custom,
    Entry,
    Menu,
    Picks,
    Slider,
    Tick,
)
from relviz.explore._base._declare import explorer
from relviz.explore._base._exhibit import Exhibit, Gesture, Live, Preset
from relviz.explore._base._explorer import Explorer
from relviz.explore._base._run import Run
from relviz.explore._base._settings import Changes, Settings

__all__ = [
    "NEW_SEED",
    "Action",
    "Changes",
    "Control",
    "Custom",
    "Entry",
    "Exhibit",
    "Explorer",
    "Gesture",
    "Live",
    "Menu",
    "Picks",
    "Preset",
    "Run",
    "Settings",
    "Slider",
    "Tick",
    "explorer",
]
