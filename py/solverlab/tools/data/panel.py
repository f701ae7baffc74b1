"""The panel itself: it takes data in, shows them as they were read, and hands them to the tool."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from solverlab.errors import InputError
from solverlab.notation import count, plain
from solverlab.settings import Choice, Switch
from solverlab.tables import AmbiguityError, Table
from solverlab.tables.options import MOST_BYTES, too_many_bytes
from solverlab.tools.attachments import ATTACHMENTS
from solverlab.tools.blocks import Block, button, remedy_button
from solverlab.tools.data import edits, source
from solverlab.tools.data.data import HANDLE, Data
from solverlab.tools.data.edits import Edits, edited
from solverlab.tools.data.grid import FIRST_ROW, as_text, grid
from solverlab.tools.data.history import History
from solverlab.tools.data.roles import NO_COLUMN, Role, X, Y, choose, menu, too_few_columns
from solverlab.tools.data.samples import Sampler
from solverlab.tools.gestures import Move
from solverlab.tools.link import Link
from solverlab.tools.page import File, Page
from solverlab.tools.region import Region
from solverlab.work import Work

UNLOCK = Switch("unlock", "Add and drag points on the figure", False)
_AUTOMATIC = {"": "Automatic"}
_READING = (
    Choice(
        "separator",
        "Separator",
        "",
        _AUTOMATIC
        | {
            "comma": "Comma",
            "semicolon": "Semicolon",
            "tab": "Tab",
            "space": "Spaces",
            "bar": "Bar",
            "none": "One column",
        },
    ),
    Choice(
        "decimal", "Decimal mark", "", _AUTOMATIC | {"point": "Point: 0.5", "comma": "Comma: 0,5"}
    ),
    Choice(
        "dates",
        "Dates",
        "",
        _AUTOMATIC | {"dmy": "Day first", "mdy": "Month first", "ymd": "Year first"},
    ),
    Choice("header", "Header", "", _AUTOMATIC | {"yes": "In the first row", "no": "None"}),
)


def data_panel(
    page: Page,
    region: Region,
    sampler: Sampler,
    *,
    roles: Sequence[Role] = (X, Y),
    figure: str | None = None,
    new_point: Mapping[str, str] | None = None,
    resets: Sequence[str] = (),
) -> Work[Data]:
    """Show the panel in a region, and return the data.

    With no table in the link, the `sampler` makes one. Clicks and drags on the `figure` add and
    move points in the first two roles, and `new_point` fills a new row's other roles. `resets` are
    the tool's keys that belong to one table, such as its view: they go when another table comes.
    """
    panel = _Panel(page, region, sampler, roles, resets)
    try:
        original = yield from panel.table()
        moves = page.moves(figure) if figure and panel.movable else []
        return panel.present(original, moves, new_point or {})
    except InputError as error:
        if error.key in sampler.keys:  # The last sample stays while its formula is being typed.
            panel.body.add(*page.memory.notes.get("data shown", ()))
        elif error.key not in {"v", edits.KEY, FIRST_ROW.key}:
            error.key = source.DATA
        raise
    finally:
        panel.finish()


class _Panel:
    def __init__(
        self,
        page: Page,
        region: Region,
        sampler: Sampler,
        roles: Sequence[Role],
        resets: Sequence[str],
    ) -> None:
        self.page, self.link, self.memory = page, page.link, page.memory
        self.sampler, self.roles, self.resets = sampler, roles, resets
        # The keys that mean nothing for another table.
        self.attached = [edits.KEY, FIRST_ROW.key, UNLOCK.key, *(r.key for r in roles), *resets]
        self.body = Region(self.link)
        self.block: Block = {
            "kind": "data",
            "name": source.DATA,
            "default": "",
            "longest": source.LONGEST_IN_LINK,
            "largest": {"bytes": MOST_BYTES, "refusal": str(too_many_bytes())},
            # Not under "blocks", where the last table would linger beside a new one's error.
            "content": self.body.blocks,
        }
        if self.link.offers(source.DATA, "The data panel"):
            region.add(self.block)
        self.source: source.Source | None = None
        self.history: History = self.memory.notes.setdefault("data history", History())
        self.action = next(
            (k for k in page.request.edited if k in {*sampler.keys, source.DATA}), None
        )

    @property
    def imported(self) -> bool:
        return source.DATA in self.link or source.FILE in self.link

    @property
    def movable(self) -> bool:
        return not self.imported or self.link.read(UNLOCK)

    def table(self) -> Work[Table]:
        """The table before any edits."""
        if source.OPEN in self.link:
            self._take_in()
        if self.imported:
            return (yield from self._read())
        if source.BLANK in self.link:
            self.block["summary"] = "Your own points"
            return self.memory.recall(
                _emptied, self.sampler.make(Region(Link({})), self.memory, ())
            )
        self.block["summary"] = "Generated sample"
        outer = Region(self.link)
        self.block["blocks"] = outer.blocks
        settings = outer.group("Sample settings", folded=True)
        return self.sampler.make(settings, self.memory, [edits.KEY, *self.resets])

    def _take_in(self) -> None:
        self._record()
        self.history.end_action()
        try:
            self.block["restored"] = source.take_in(
                self.link, self.page.request.tool, self.attached
            )
        except InputError as error:  # The data that were there are still good.
            self.block["refusal"] = str(error)

    def _read(self) -> Work[Table]:
        key, file = self.link.params.get(source.FILE), None
        if key is not None:
            file = self.memory.recall(source.file_contents, key, key in ATTACHMENTS)
        self.source = found = source.find_source(self.link.params, file)
        self.block["summary"] = found.name or "Your table"
        try:
            table = yield from self.memory.work(source.read_source, found)
        except AmbiguityError as error:
            self.body.say(*(button(f"Read as {w.label}", w.changes) for w in error.readings))
            raise InputError(f"{error.doubt} Choose how to read it.") from None
        if table.sheet is not None:
            self.link.change({source.DATA: self.memory.recall(source.sheet_copy, found, table)})
        if len(table.sheets) > 1:
            sheets = Choice("sheet", "Sheet", table.sheet or "", {s: s for s in table.sheets})
            self.body.control(sheets, resets=self.attached, segments=False)
        return table

    def present(self, original: Table, moves: list[Move], new_point: Mapping[str, str]) -> Data:
        """Make the moves and the edits, and show the table with its columns' roles."""
        given = tuple(self.link.params.get(role.key) for role in self.roles)
        used = self.memory.recall(choose, original, self.roles, given)
        if moves and len(used) >= 2:
            self._move(original, moves, used, new_point)
        typed = self.link.params.get(edits.KEY, "")
        table = self.memory.recall(edited, original, typed) if typed else original
        place = len(self.body.blocks)
        shows_grid = self.link.offers("data-table", "The table of data")
        first = int(self.link.read(FIRST_ROW)) if shows_grid else 0

        def write_table() -> None:
            self.block["rows"] = count(table.rows, "row")
            if typed and not self.page.held:
                self.block["text"] = self.memory.recall(as_text, table)
            if shows_grid:
                line = Edits.read(typed).next_line(original)
                cells = self.memory.recall(grid, table, first, tuple(used.values()), line)
                self.body.blocks.insert(place, cells)

        self.page.later(write_table)
        notice = self.body.group()
        self._describe(original)
        self._ask_columns(original, table, used)
        if self.imported:
            self.body.control(UNLOCK)
        self.memory.notes["data shown"] = () if self.imported else self.body.blocks
        columns = {key: table.columns[place] for key, place in used.items()}
        return Data(table, columns, notice, movable=self.movable)

    def _ask_columns(self, original: Table, table: Table, used: Mapping[str, int]) -> None:
        row = self.body.group(row=True)
        taken = [original.columns[place].name for place in used.values()]
        for role in self.roles:
            setting = menu(role, original, table, used.get(role.key))
            has_spare = bool(setting.options.keys() - {NO_COLUMN, *taken})
            if has_spare or role.key in self.link or (self.imported and role.key in used):
                row.control(setting, resets=self.resets, segments=False)
            if self.link.params.get(role.key, "") not in {"", *setting.options}:
                raise setting.refuse("one of the table’s columns", self.link.params[role.key])
            if role.takes != "optional" and role.key not in used:
                raise too_few_columns(self.roles, table)

    def _move(
        self, table: Table, moves: list[Move], used: Mapping[str, int], new_point: Mapping[str, str]
    ) -> None:
        changes = Edits.read(self.link.params.get(edits.KEY, ""))
        across, up, *_ = used.values()
        for move in moves:
            cells = {across: plain(move.x), up: plain(move.y)}
            if move.handle is None:
                others = {used[key]: text for key, text in new_point.items() if key in used}
                changes.cells[changes.next_line(table)] = others | cells
            elif move.handle.startswith(HANDLE):
                changes.cells.setdefault(int(move.handle.removeprefix(HANDLE)), {}).update(cells)
            if move.began or move.handle is None:
                self.history.end_action()
            self.action = "drag"
        self.link.change({edits.KEY: str(changes) or None})

    def _describe(self, table: Table) -> None:
        if table.skipped:
            self.body.say(f"Skipped {'; '.join(map(str, table.skipped))}.", tone="note")
        for note in table.notes:
            self.body.say(note.text, " ", *remedy_button(note.remedy), tone="note")

    def finish(self) -> None:
        """Add what is there whether or not the table could be read."""
        if self.source is not None and self.source.contents is not None:
            if source.DATA not in self.link:
                self.body.say(
                    "This table is too large for a link, and stays in this browser tab. To keep"
                    " or share your work, choose Save.",
                    tone="note",
                )
            options = self.body.group("How it was read", folded=True)
            for setting in _READING[source.FILE in self.link and source.DATA in self.link :]:
                moves_cells = setting.key in {"separator", "header"}
                resets = self.attached if moves_cells else self.resets
                options.control(setting, resets=resets, segments=False)
        self._record()
        # A change is known by its first key, so `open` tells these from Undo and Back.
        cleared = dict.fromkeys([source.OPEN, *source.KEYS, *self.attached])
        is_sample = not self.imported and source.BLANK not in self.link
        self.block["actions"] = {
            "undo": self.history.step(-1),
            "redo": self.history.step(1),
            "replace": cleared,
            "clear": cleared | {source.BLANK: "1"},
            "sample": None if is_sample else cleared,
            "revert": {source.OPEN: None, edits.KEY: None} if edits.KEY in self.link else None,
        }
        self.block["save"] = self._save_name()
        if self.page.request.export == self._save_name():
            content = source.saved_state(self.link, self.page.request.tool)
            self.page.file = File(self._save_name(), content)

    def _record(self) -> None:
        keys = [*source.KEYS, edits.KEY, *self.sampler.keys]
        state = {key: self.link.params.get(key) for key in keys}
        beside = {key: self.link.params.get(key) for key in self.attached if key not in state}
        self.history.record(
            state, beside, self.action, is_new=source.OPEN in self.page.request.edited
        )

    def _save_name(self) -> str:
        return f"{self.page.request.tool}.solverlab.json"


def _emptied(table: Table) -> Table:
    nothing = np.zeros(table.rows, dtype=bool)
    columns = tuple(column.take(nothing) for column in table.columns)
    return replace(table, columns=columns, lines=table.lines[nothing])
