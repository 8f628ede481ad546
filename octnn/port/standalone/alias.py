"""Stands in for the copied helpers during a proof, which reaches into octnn's own to share random draws."""

import sys

import octnn.runtime

sys.modules[f"{__name__}.runtime"] = octnn.runtime
sys.modules[__name__] = octnn
