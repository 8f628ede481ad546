"""The catalogue of the course's graded functions: signatures, shapes, inputs, and how outputs are judged."""

from octnn.course.catalogue import FUNCTIONS, SUPPLIED, find
from octnn.course.entries import Case, CourseFunction, Variable, name_key
from octnn.course.recognition import declared_in

__all__ = ["FUNCTIONS", "SUPPLIED", "Case", "CourseFunction", "Variable", "declared_in", "find", "name_key"]
