"""Pen-and-paper exercises: their files, their working, a checker and a generator."""

from somcore.exercises.answers import Attempt, unreadable
from somcore.exercises.draft import Draft
from somcore.exercises.exercise import Exercise, FieldError
from somcore.exercises.files import PRESETS, dumps, loads, preset
from somcore.exercises.generator import LEVELS, generate, variant, variants
from somcore.exercises.items import Item
from somcore.exercises.marking import Marks, mark
from somcore.exercises.practice import Verdict, check
from somcore.exercises.solution import Solution, records

__all__ = [
    "LEVELS",
    "PRESETS",
    "Attempt",
    "Draft",
    "Exercise",
    "FieldError",
    "Item",
    "Marks",
    "Solution",
    "Verdict",
    "check",
    "dumps",
    "generate",
    "loads",
    "mark",
    "preset",
    "records",
    "unreadable",
    "variant",
    "variants",
]
