"""Delimited tables, as `save -ascii`, spreadsheets and people write them."""

from octnn.files.table.content import Table
from octnn.files.table.reader import parse_table

__all__ = ["Table", "parse_table"]
