"""A tree of `.m` files: what its names mean, which data it reads, and how its ports import each other."""

from octnn.translate.project.project import Project
from octnn.translate.project.resolution import Ambiguous

__all__ = ["Ambiguous", "Project"]
