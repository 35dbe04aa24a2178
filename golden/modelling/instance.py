"""A model that can try a step and take it back, so that a discarded step leaves no trace."""

from __future__ import annotations

import io
import json
import pickle
import types
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from goldguard.golden.steps.actions import Step, as_a_model_sees, objection_to_answer
from goldguard.golden.workers import python_worker as worker
from goldguard.golden.workers.golden_trace import TooSlow, Trace

_Result = TypeVar("_Result")

NOT_STATED = "not stated"
_MOST_TRACED_STEPS = 200_000


class BadAnswer(Exception):
    """The error for a model that cannot be used. The message goes on from "The golden"."""


class Answer(NamedTuple):
    """What the model made of one action. It has a `rejection` if it states nothing."""

    expected: Step
    text: str = ""  # That as JSON.
    rejection: str = ""
    changes: bool = False


class Golden:
    """The loaded golden. `trace` has what its model did on the last step."""

    def __init__(self, setup: dict[str, Any]):
        self.setup, self.kind, self.trace = setup, setup["kind"], Trace()
        self.can_be_pickled = True
        self._load()
        self.new()

    def _load(self) -> None:
        module = worker.load_golden(self.setup["golden"], self.setup.get("source", ""), self.trace.hooks())
        if not callable(getattr(getattr(module, "Model", None), "execute", None)):
            raise TypeError("a scenario needs `class Model` with `execute(self, step)`")
        self._class = module.Model

    def new(self) -> Any:
        """A new model. If its state is not all in the object, the file is run again too."""
        self.trace.start(float("inf"))
        if not self.can_be_pickled:
            self._load()
        return self._class()

    def instance(self) -> Instance:
        if self.can_be_pickled:
            try:
                return _Pickled(self)
            except CannotPickle:
                self.can_be_pickled = False
        return Instance(self)

    def playing(self, play: Callable[[Instance], _Result]) -> _Result:
        """Play on a new instance, and from the start again if its state turns out not to be copyable."""
        try:
            return play(self.instance())
        except CannotPickle:
            self.can_be_pickled = False
            return play(self.instance())

    def _is_a_slip(self, error: BaseException, model: Any) -> bool:
        """True for an error that no step is the cause of, and that would switch a part of the check off."""
        if isinstance(error, AttributeError) and getattr(error, "obj", None) is model:
            with open(self.setup["golden"], "rb") as file:
                return f"self.{error.name}".encode() in file.read()
        return isinstance(error, ImportError)

    def ask(self, model: Any, action: Step) -> Answer:
        self.trace.start(_MOST_TRACED_STEPS)
        try:
            # The model may keep what it is given, and change what it returns.
            answer = model.execute(as_a_model_sees(self.kind, json.loads(worker.encode(action))))
        except (Exception, SystemExit, TooSlow) as error:
            if self._is_a_slip(error, model):
                raise BadAnswer(f"raised {type(error).__name__}: {error}") from None
            return Answer({}, rejection="slow" if isinstance(error, TooSlow) else type(error).__name__)
        if answer is None:
            return Answer({}, rejection=NOT_STATED)
        text = _as_text(answer, self.setup["max_depth"])
        if objection := objection_to_answer(self.kind, expected := json.loads(text)):
            raise BadAnswer(objection)
        return Answer(expected, text)


def _as_text(answer: Any, most_levels: int) -> str:
    with suppress(TypeError, ValueError, RecursionError):
        return worker.encode(answer)
    try:
        return worker.encode(worker.as_json(answer, most_levels))
    except worker.NotJson as error:
        raise BadAnswer(f"returned {error}") from None


class Instance:
    """One scenario's model. This kind takes a step back by playing the others again on a new one."""

    def __init__(self, golden: Golden):
        self._golden, self._model = golden, golden.new()
        self._kept: list[Step] = []
        self._tried: Step | None = None  # The action whose effect the model still has.

    def attempt(self, action: Step) -> Answer:
        """The answer, which leaves no trace unless it is kept."""
        if self._tried is not None:
            self._restore()
        answer = self._golden.ask(self._model, action)
        changes = self._has_changed(action)
        self._tried = action if changes else None
        return answer._replace(changes=changes)

    def keep(self, action: Step, answer: Answer) -> None:
        if answer.changes:
            if self._tried is not action:
                self.attempt(action)
            self._tried = None
            self._save(action)

    def _has_changed(self, action: Step) -> bool:
        return not action.get("request", "").startswith(("GET ", "HEAD "))

    def _save(self, action: Step) -> None:
        self._kept.append(action)

    def _restore(self) -> None:
        self._model = self._golden.new()
        for action in self._kept:
            self._golden.ask(self._model, action)


class CannotPickle(Exception):
    """The error for a model whose state cannot be copied."""


# What pickle would look up by name and not find, such as the lambda of a defaultdict.
_LOCALS: dict[int, Any] = {}


def _local(key: int) -> Any:
    return _LOCALS[key]


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, (type, types.FunctionType)) and "<" in value.__qualname__:
            if getattr(value, "__closure__", None):
                raise CannotPickle  # It would go on using the model that it was made in.
            _LOCALS[id(value)] = value
            return _local, (id(value),)
        return NotImplemented


def _dumped(model: Any) -> bytes:
    stream = io.BytesIO()
    try:
        _Pickler(stream, pickle.HIGHEST_PROTOCOL).dump(model)
    except Exception:
        raise CannotPickle from None
    return stream.getvalue()


class _Pickled(Instance):
    """An instance that takes a step back by loading a copy, which is far quicker."""

    _as_loaded: bytes | None

    def __init__(self, golden: Golden):
        super().__init__(golden)
        self._save({})

    def _has_changed(self, action: Step) -> bool:
        self._latest = _dumped(self._model)
        if self._latest != self._saved and self._as_loaded is None:
            # A copy may be spelled in another way than its original.
            self._as_loaded = _dumped(pickle.loads(self._saved))
        return self._latest not in (self._saved, self._as_loaded)

    def _save(self, action: Step) -> None:
        self._saved = self._latest if action else _dumped(self._model)
        self._as_loaded = None

    def _restore(self) -> None:
        self._model = pickle.loads(self._saved)
