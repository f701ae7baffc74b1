"""The data as a tool gets them: the table, a column for each role, and the rows that are whole."""

from collections.abc import Mapping
from typing import Any

from numpy.typing import NDArray

from solverlab.figures.sheet import Sheet
from solverlab.floats import Mask
from solverlab.notation import count
from solverlab.tables import Column, Table
from solverlab.tables.table import Lines
from solverlab.tools.region import Region

HANDLE = "line "
_MOST_HANDLES = 200


class Data:
    """The edited `table`, its `columns` by role key, and which rows are `kept`."""

    def __init__(
        self, table: Table, columns: Mapping[str, Column], notice: Region, *, movable: bool
    ) -> None:
        self.table, self.columns, self.movable = table, columns, movable
        self._notice = notice
        self.kept = self.keep(*(column.name for column in columns.values()))

    def __getitem__(self, role: str) -> NDArray[Any]:
        """The values of a role's column in the rows that are kept."""
        values = self.columns[role].values
        return values if self._whole else values[self.kept]

    @property
    def lines(self) -> Lines:
        """The line of each row that is kept. A row keeps its line through every edit."""
        return self.table.lines[self.kept]

    def keep(self, *names: str) -> Mask:
        """Keep the rows that are whole in these columns, and name the others."""
        self.kept, left_out = self.table.complete(dict.fromkeys(names))
        self._whole = not left_out
        self._notice.clear()
        if left_out:
            rows = count(sum(len(skip.lines) for skip in left_out), "row")
            self._notice.say(f"{rows} left out: {'; '.join(map(str, left_out))}.", tone="warning")
        return self.kept

    def offer_points(self, sheet: Sheet) -> None:
        """Let points be added and dragged on a framed sheet whose axes are the first two roles."""
        if not self.movable:
            return
        sheet.taps = True
        sheet.hint = "Click to add a point."
        if self.table.rows <= _MOST_HANDLES:
            sheet.hint = "Click to add a point, or drag one."
            x, y = (self[role] for role in list(self.columns)[:2])
            labels = {f"{HANDLE}{line}": f"Point {line}" for line in self.lines.tolist()}
            sheet.handle_each(labels, x, y)
