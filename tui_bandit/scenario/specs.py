"""Specs name a policy, a bandit or dynamics: `name` or `name:key=value,key=value`."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Generic, NamedTuple, Self, TypeVar

from tui_bandit.bandits import BANDITS
from tui_bandit.bandits.dynamics import DYNAMICS
from tui_bandit.core import plugins
from tui_bandit.core.errors import InputError, unknown
from tui_bandit.core.parts import Parameter, Part, parameters
from tui_bandit.core.plugins import ClassName, Source
from tui_bandit.core.text import brief, exact, printable
from tui_bandit.policies import built_in
from tui_bandit.policies.base import Policy
from tui_bandit.policies.forcing import Forcing
from tui_bandit.policies.segmented import Segmenting

Kind = TypeVar("Kind", bound=Part)
# What each setting that takes a spec can name.
PARTS: dict[str, Mapping[str, type[Part]]] = {
    "agents": built_in(),
    "bandit": BANDITS,
    "dynamics": DYNAMICS,
}
_FILE = re.compile(r"(.+?\.py)(?::(.*))?", re.IGNORECASE | re.DOTALL)
_SYMBOLS = {
    "epsilon": "ε",
    "step_size": "α",
    "initial": "Q₁",
    "temperature": "τ",
    "gamma": "γ",
    "discount": "γ",
    "alpha": "α",
}


class Spec(NamedTuple, Generic[Kind]):
    name: str
    values: Mapping[str, float]
    # A class; or the source of a user's file, and the base of the class that it defines.
    origin: type[Kind] | tuple[Source, type[Kind]]

    @property
    def kind(self) -> type[Kind]:
        if isinstance(self.origin, tuple):
            return plugins.define(*self.origin)
        return self.origin

    @property
    def is_own(self) -> bool:
        return self.kind.by_user

    @property
    def is_file(self) -> bool:
        return isinstance(self.origin, tuple)

    @property
    def parameters(self) -> dict[str, Parameter]:
        """Its own, and then those that every policy takes."""
        kind, own = self.kind, parameters(self.kind)
        automatic = issubclass(kind, Policy) and not kind.interactive
        shared = parameters(Forcing) | parameters(Segmenting) if automatic else {}
        return own | {key: value for key, value in shared.items() if key not in own}

    def __repr__(self) -> str:
        """Without `origin`, which may hold the whole of a user's file."""
        return f"Spec(name={self.name!r}, values={self.values!r})"

    def __str__(self) -> str:
        shown = {key: exact(value) for key, value in self.values.items()}
        if self.is_own and not self.is_file:
            return ClassName.of(self.kind, shown)
        pairs = ",".join(f"{key}={value}" for key, value in shown.items())
        return f"{self.name}:{pairs}" if pairs else self.name

    @property
    def label(self) -> str:
        """A short name for screens and charts."""
        name = Path(self.name).stem if self.is_own else self.name.replace("epsilon", "ε")
        words = [name]
        for key, value in self.values.items():
            shown = exact(value) if isinstance(value, int) else brief(value)
            if key == "epsilon" and name == "ε-greedy":
                words.insert(1, shown)
            elif key == "baseline" and value is False:
                words.append("no baseline")
            elif key == "by_segment" and value:
                words.append("by segment")
            else:
                words.append(f"{_SYMBOLS.get(key, key)}={shown}")
        return printable(" ".join(words))

    def with_value(self, key: str, given: object) -> Self:
        declared = self.parameters
        if key not in declared:
            raise InputError(f"{self.name}: {unknown('parameter', key, declared)}")
        try:
            return self._replace(values={**self.values, key: declared[key].range.read(given)})
        except InputError as error:
            whole = self.is_own and declared[key].range.kind is int
            hint = "; for fractions, write its default as one, such as 2.0" if whole else ""
            raise InputError(f"{self.name}: {key}: {error.message}{hint}") from None


def parse_built_in(text: str, noun: str, kinds: Mapping[str, type[Kind]]) -> Spec[Kind]:
    given, _, pairs = text.partition(":")
    name = given.strip().lower().replace("_", "-").replace("ε", "epsilon")
    if name in kinds:
        return _with_pairs(Spec(name, {}, kinds[name]), pairs)
    if os.path.lexists(file := f"{given.strip()}.py"):
        raise InputError(f"unknown {noun} {given.strip()!r}. Did you mean the file {file}?")
    raise InputError(unknown(noun, given.strip(), kinds))


def parse(text: str, base: type[Kind], kinds: Mapping[str, type[Kind]]) -> Spec[Kind]:
    """The part that `text` names: one of `kinds`, a class, or a file, which is then run."""
    if isinstance(text, ClassName):
        name, _, pairs = text.partition(":")
        return _with_pairs(Spec(name, {}, plugins.checked(text.kind, base, name)), pairs)
    path, pairs = code_file(text)
    if not path:
        return parse_built_in(text, base.__name__.lower(), kinds)
    origin = plugins.read_source(path), base
    plugins.define(*origin)
    return _with_pairs(Spec(path, {}, origin), pairs)


def code_file(text: str) -> tuple[str, str]:
    """The file that a spec names, if any, and the parameters after it."""
    match = _FILE.fullmatch(text.strip())
    return (match[1], match[2] or "") if match else ("", "")


def _with_pairs(spec: Spec[Kind], pairs: str) -> Spec[Kind]:
    for pair in filter(str.strip, pairs.split(",")):
        key, equals, value = pair.partition("=")
        key = parameter_name(key) if not spec.is_own else key.strip()
        if not equals:
            raise InputError(
                f"{spec.name}: {pair.strip()!r} is not key=value; "
                f"the keys are {', '.join(spec.parameters) or 'none'}"
            )
        if key in spec.values:
            raise InputError(f"{spec.name}: {key} is given twice")
        spec = spec.with_value(key, value)
    return spec


def parameter_name(text: str) -> str:
    return text.strip().lower().replace("-", "_")
