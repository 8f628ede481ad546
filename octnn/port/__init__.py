"""Translating Octave to NumPy, and proving the result: `from octnn.port import port`."""

from octnn.port.driver import port
from octnn.port.report import Ported, Report

__all__ = ["Ported", "Report", "port"]
