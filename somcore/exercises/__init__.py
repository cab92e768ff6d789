"""Pen-and-paper exercises: their files, their working, a checker and a generator."""

from somcore.exercises.draft import Draft
from somcore.exercises.exercise import Exercise, FieldError
from somcore.exercises.files import PRESETS, dumps, loads, preset
from somcore.exercises.generator import LEVELS, generate, variants
from somcore.exercises.practice import Attempt, Verdict, check
from somcore.exercises.solution import Solution, records

__all__ = [
    "LEVELS",
    "PRESETS",
    "Attempt",
    "Draft",
    "Exercise",
    "FieldError",
    "Solution",
    "Verdict",
    "check",
    "dumps",
    "generate",
    "loads",
    "preset",
    "records",
    "variants",
]
