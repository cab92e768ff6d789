"""The online rule and the batch rule, and all that a run or a page needs to tell them apart."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence

from somcore.batch import BatchTrainer
from somcore.checks import Floats
from somcore.fast.training import OnlineTrainer, Trainer
from somcore.parameters import Parameters

_STEPS_AHEAD = 400


class LearningRule(ABC):
    title: str
    #: Whether a step shows one input, and so has an order, a winner and a record to explain.
    has_one_input: bool
    #: Whether α plays a part.
    has_rate: bool
    #: The call that takes `steps` steps in a script.
    call: str

    @abstractmethod
    def rows_per_step(self, rows: int) -> int: ...

    def steps_per_epoch(self, rows: int) -> int:
        return rows // self.rows_per_step(rows)

    @abstractmethod
    def trainer(
        self,
        parameters: Parameters,
        rows: Floats,
        labels: Sequence[Hashable],
        chosen: Mapping[int, int],
    ) -> Trainer:
        """`labels` and `chosen` are as for `OnlineTrainer`."""


class Online(LearningRule):
    title = "One input a step"
    has_one_input = True
    has_rate = True
    call = "som.train(data, steps={steps}{labels})"

    def rows_per_step(self, rows: int) -> int:
        return 1

    def trainer(
        self,
        parameters: Parameters,
        rows: Floats,
        labels: Sequence[Hashable],
        chosen: Mapping[int, int],
    ) -> Trainer:
        return OnlineTrainer(parameters, rows, labels, chosen, ahead=_STEPS_AHEAD)


class Batch(LearningRule):
    title = "Batch"
    has_one_input = False
    has_rate = False
    call = "som.train_batch(data, epochs={steps})"

    def rows_per_step(self, rows: int) -> int:
        return rows

    def trainer(
        self,
        parameters: Parameters,
        rows: Floats,
        labels: Sequence[Hashable],
        chosen: Mapping[int, int],
    ) -> Trainer:
        return BatchTrainer(parameters, rows)


LEARNING_RULES: dict[str, LearningRule] = {"online": Online(), "batch": Batch()}
