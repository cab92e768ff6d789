"""Runs as values, which can be replayed, rewound, saved and turned into scripts."""

from somcore.runs.edits import Drag, Edit
from somcore.runs.replay import Replay, map_at
from somcore.runs.run import Run
from somcore.runs.settings import SETTINGS, Settings

__all__ = ["SETTINGS", "Drag", "Edit", "Replay", "Run", "Settings", "map_at"]
