"""Octave values that have no Python form."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Opaque:
    """Stands where Octave had a function handle or an object. It cannot be sent back."""

    description: str


def with_opaque(value: Any) -> Any:
    """`value`, with each description that `__octnn_storable__` left in it turned into an `Opaque`."""
    if isinstance(value, dict):
        if "octnn_opaque" in value:
            return Opaque(value["octnn_opaque"])
        return {name: with_opaque(field) for name, field in value.items()}
    if hasattr(value, "dtype") and value.dtype.hasobject:
        for cells in [value[name] for name in value.dtype.names] if value.dtype.names else [value]:
            for index, element in enumerate(cells.flat):
                if (converted := with_opaque(element)) is not element:
                    cells.flat[index] = converted
    return value
