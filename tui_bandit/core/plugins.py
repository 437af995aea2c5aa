"""The one loader of users' own policies, bandits and dynamics."""

import ast
import hashlib
import linecache
import site
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from inspect import isfunction
from pathlib import Path
from types import CodeType, ModuleType
from typing import NamedTuple, TypeVar

from tui_bandit.core.errors import PolicyError
from tui_bandit.core.faults import SOURCE, blame, place_of
from tui_bandit.core.files import reason
from tui_bandit.core.parts import Part

Kind = TypeVar("Kind", bound=Part)
_MODULE = "tui_bandit_plugin_"
_MAX_BYTES = 1_000_000


class Source(NamedTuple):
    """A user's file as it was read. It travels to other processes and machines as text."""

    path: str
    text: bytes
    helpers: tuple[tuple[str, "Source"], ...] = ()  # the user's own modules that it imports


def read_source(path: str, importing: tuple[str, ...] = ()) -> Source:
    try:
        with Path(path).expanduser().open("rb") as file:
            text = file.read(_MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        raise PolicyError(f"cannot read {path}: {reason(error)}") from error
    if len(text) > _MAX_BYTES:
        raise PolicyError(f"{path} is larger than the 1 MB that a file of code may be")
    folder = Path(path).expanduser().parent
    found = {name: _helper_file(name, folder) for name in _imports(text) if name not in importing}
    helpers = (
        (name, read_source(str(file), (*importing, name))) for name, file in found.items() if file
    )
    return Source(path, text, tuple(helpers))


def _imports(text: bytes) -> Iterator[str]:
    with suppress(SyntaxError, ValueError):  # which running it reports
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names if "." not in alias.name)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield from [] if "." in node.module else [node.module]


def _helper_file(name: str, folder: Path) -> Path | None:
    """A module of the user's own: beside their file, or on the path but not installed."""
    loaded = sys.modules.get(name)
    if name in sys.stdlib_module_names or (loaded and not hasattr(loaded, SOURCE)):
        return None
    installed = (sys.prefix, sys.base_prefix, site.getusersitepackages())
    others = (Path(entry) for entry in sys.path if not entry.startswith(installed))
    return next(filter(Path.is_file, (place / f"{name}.py" for place in (folder, *others))), None)


def _run(name: str, source: Source) -> ModuleType:
    """Run a file from its text, so that neither Python's caches nor ours can be stale."""
    for helper, its_source in source.helpers:
        if getattr(sys.modules.get(helper), SOURCE, None) != its_source:
            _run(helper, its_source)
    sys.modules[name] = module = ModuleType(name)
    vars(module).update({"__file__": source.path, SOURCE: Source(source.path, b"")})
    linecache.checkcache(source.path)
    # Dividing by an arm's zero pulls is a fair way to get an infinite score.
    warnings.filterwarnings("ignore", category=RuntimeWarning, module=f"{name}$")
    try:
        exec(compile(source.text, source.path, "exec"), vars(module))
    except SyntaxError as error:
        raise PolicyError(f"{source.path}, line {error.lineno or 1}: {error.msg}") from error
    except (Exception, SystemExit) as error:
        raise blame(error, f"{source.path}, line 1") from error
    setattr(module, SOURCE, source)
    return module


@cache
def run_file(source: Source) -> ModuleType:
    # Each version is a module of its own, so a run that is under way keeps the one it began with.
    return _run(_MODULE + hashlib.sha256(ascii(source).encode()).hexdigest()[:16], source)


def define(source: Source, base: type[Kind]) -> type[Kind]:
    """Run a file, and return the last subclass of `base` that it defines."""
    module = run_file(source)
    defined = [
        value
        for value in vars(module).values()
        if isinstance(value, type)
        and issubclass(value, base)
        and value.__module__ == module.__name__
    ]
    return checked(defined[-1] if defined else base, base, source.path)


def checked(kind: type, base: type[Kind], name: str) -> type[Kind]:
    """`kind`, if it can serve as a `base`."""
    method = base.required_method
    if not issubclass(kind, base) or getattr(kind, method) is getattr(base, method):
        article = "an" if method[0] in "aeiou" else "a"
        needed = f"a subclass of tui_bandit.{base.__name__} with {article} {method} method"
        raise PolicyError(f"{name} needs {'' if name.endswith('.py') else 'to be '}{needed}")
    if kind.by_user and "__init__" in vars(kind):
        advice = "set it up in prepare(self), not __init__"
        raise PolicyError(f"{place_of(kind, '__init__')}: {advice}")
    for stray, meant in base.misnomers.items():
        if stray in vars(kind) and meant not in vars(kind) and not _is_used(kind, stray):
            raise PolicyError(f"{place_of(kind, stray)}: nothing calls {stray}; name it {meant}")
    return kind


def _is_used(kind: type, method: str) -> bool:
    members = (member for ancestor in kind.__mro__ for member in vars(ancestor).values())
    functions = [*members, *vars(sys.modules.get(kind.__module__, kind)).values()]
    return any(method in names_in(one.__code__) for one in functions if isfunction(one))


def names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)


def sources_of(kinds: Iterable[type]) -> list[Source] | None:
    """What another process must run to know these classes; None if some exist only here."""
    modules = [kind.__module__ for kind in kinds if getattr(kind, "by_user", False)]
    if not all(module.startswith(_MODULE) for module in modules):
        return None
    return [getattr(sys.modules[module], SOURCE) for module in modules]


class ClassName(str):
    """A class from Python, where the name of a policy, a bandit or dynamics would be."""

    kind: type

    def __eq__(self, other: object) -> bool:
        return str(other) == self[:] and getattr(other, "kind", self.kind) is self.kind

    def __hash__(self) -> int:
        return str.__hash__(self)

    @classmethod
    def of(cls, kind: type, values: Mapping[str, object]) -> "ClassName":
        pairs = ",".join(f"{key}={value}" for key, value in values.items())
        name = cls(f"{kind.__name__}:{pairs}" if pairs else kind.__name__)
        name.kind = kind
        return name
