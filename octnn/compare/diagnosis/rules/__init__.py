"""The kinds of mistake. Each is a short rule that proposes edits; only a run decides whether one is right."""

from octnn.compare.diagnosis.rules import aliasing, arithmetic, bias, counting, numerics, outputs, shapes

__all__ = ["aliasing", "arithmetic", "bias", "counting", "numerics", "outputs", "shapes"]
