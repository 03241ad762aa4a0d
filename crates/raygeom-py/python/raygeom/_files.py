"""What a file says besides its shapes, and the options for opening one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np


class MapWarning(UserWarning):
    """A warning about a map or its coordinates, such as a guess, a missing part or lost precision."""


@dataclass(frozen=True)
class Label:
    """An imported object's name, class, layer and properties. A field that the file lacks is empty or None.

    Attributes:
        name: The object's name or, if it has none, its id or its location in the file.
        class_: The object's class in Tiled or SVG.
        layer: The name of the object's layer.
        id: The id of the GeoJSON feature, Tiled object or SVG element. This is not the scene's index.
        row: The index of the object's feature in a GeoJSON file or a table, from 0, or None.
        cell: The column and row of the object's tile, or None if it is not a tile or was merged.
        properties: The object's custom properties or tags.
    """

    name: str
    class_: str
    layer: str
    id: str
    row: int | None
    cell: tuple[int, int] | None
    properties: dict[str, Any]


@dataclass(frozen=True)
class Marker:
    """A labelled point in a map, such as a spawn point. Markers block nothing.

    Attributes:
        position: The marker's x and y, in the file's coordinates.
        label: The marker's name, class, layer and properties.
    """

    position: tuple[float, float]
    label: Label


def label_of(fields: dict[str, Any]) -> Label:
    fields["class_"] = fields.pop("class")
    return Label(**{**fields, "cell": fields["cell"] and tuple(fields["cell"])})


def convert_markers(markers: list[Any]) -> list[Marker]:
    return [Marker((x, y), label_of(label)) for (x, y), label in markers]


def words(name: str, value: Any) -> list[str]:
    many = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if value is not None and not all(isinstance(word, str) for word in many):
        raise TypeError(f"{name}: expected a string or several, not {value!r}")
    return [] if value is None else many


def convert_conditions(where: Mapping[str, Any]) -> list[dict[str, str | None]]:
    """As in OSMnx, the value True stands for any value."""
    return [
        {"name": str(key), "value": None if value is True or value is np.True_ else str(value)}
        for key, values in where.items()
        for value in (values if isinstance(values, (list, tuple, set)) else [values])
    ]
