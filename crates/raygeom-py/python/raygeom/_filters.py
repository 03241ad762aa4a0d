"""The options that every query takes."""

from __future__ import annotations

import operator
import re
import textwrap
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias, TypedDict, TypeVar

from numpy.typing import ArrayLike

from . import _core
from ._arrays import indices

_KEYWORD_HELP = """layers: Sees only these layers, given by name or as a mask of 64 bits. See `Scene.layers`.
ignore: The indices of objects that the whole call does not see.
allow_touch: If True, what is only touched is not hit, and a viewer on an outline sees outward.
skip_inside: If True, leaves out the objects that a query starts in or on, instead of hitting
    them at distance 0.
workers: How many threads may work. None or -1, the default, is one for each core."""

_Function = TypeVar("_Function", bound=Callable[..., Any])


def explains_filters(query: _Function) -> _Function:
    """Puts the help for each of the filters in place of the line `**filters` in a docstring."""
    query.__doc__ = re.sub(
        r"( *)\*\*filters", lambda line: textwrap.indent(_KEYWORD_HELP, line[1]), query.__doc__ or ""
    )
    return query


@explains_filters
class Filters(TypedDict, total=False):
    """The keywords that every query takes.

    Attributes:
        **filters
    """

    layers: str | Iterable[str] | int | None
    ignore: ArrayLike | None
    allow_touch: bool
    skip_inside: bool
    workers: int | None


NativeFilters: TypeAlias = tuple[int | None, list[int] | None, bool, bool, int | None]
_NONE: NativeFilters = (None, None, False, False, None)
_ONE_WORKER: NativeFilters = (None, None, False, False, 1)
_KEYWORDS = frozenset(Filters.__annotations__)


def native_filters(filters: Filters, scene: _core.Scene) -> NativeFilters:
    if not filters:
        return _NONE
    # A loop of small queries often gives this keyword alone, and the checks below would be much of its time.
    if len(filters) == 1 and type(workers := filters.get("workers")) is int and workers == 1:
        return _ONE_WORKER
    if not _KEYWORDS.issuperset(filters):
        raise TypeError(f"unexpected keyword argument {min(filters.keys() - _KEYWORDS)!r}")
    layers, ignore, workers = filters.get("layers"), filters.get("ignore"), filters.get("workers")
    return (
        None if layers is None else _mask(layers, scene),
        None if ignore is None else indices("ignore", ignore).ravel().tolist(),
        bool(filters.get("allow_touch")),
        bool(filters.get("skip_inside")),
        None if workers is None else _workers(workers),
    )


def _workers(workers: Any) -> int | None:
    try:
        count = operator.index(workers)
    except TypeError:
        raise TypeError(f"workers: expected a whole number, not {workers!r}") from None
    if count < 1 and count != -1:
        raise ValueError(f"workers: expected a number above zero, or -1 for every core, not {count}")
    return None if count == -1 else min(count, 1024)


def _mask(layers: Any, scene: _core.Scene) -> int:
    if isinstance(layers, str):
        return scene.get_layer_mask(layers)
    if isinstance(layers, Iterable):
        mask = 0
        for layer in layers:
            mask |= _mask(layer, scene)
        return mask
    if not hasattr(layers, "__index__"):
        raise TypeError(f"layers: expected names or a mask, not {type(layers).__name__}")
    if not 0 <= layers < 1 << 64:
        raise ValueError(f"layers: {layers} is not a mask of 64 bits")
    if layers == 0 and (unloaded := [name for name, mask in scene.layers() if not mask]):
        raise ValueError(f"layers: 0 is the mask of {unloaded}, on which nothing was loaded")
    return int(layers)
