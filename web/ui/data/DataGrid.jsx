// The table as it was read. Each change adds an entry to the link's list of edits.

import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { Pager } from "../blocks/Table.jsx";
import { useModel } from "../context.js";
import { Icon } from "../Icon.jsx";
import { Cell, moveFocus } from "./Cell.jsx";

/** @import {CellData} from "./Cell.jsx" */
/** @typedef {{place: number, name: string, header: string, unit: string, text: boolean, used: boolean}} Column */
/** @typedef {[number, CellData[]]} Row A line of the source, and its cells. */

const NAMES_LINE = 0;

/** @param {string} text */
const escaped = (text) => text.replace(/[%,;]/g, encodeURIComponent);

/** Numbers copied from a spreadsheet, by row. Null for anything else. @param {string} text */
function numberRows(text) {
  const rows = text.replace(/[\r\n]+$/, "").split(/\r?\n/);
  // Without tabs, 1,2 may be two cells, which only the reader of tables can tell.
  const numbers = text.includes("\t") ? /^[-−\d.,e+\t]*$/i : /^[-−\d.e+]*$/i;
  const isBlock = (rows.length > 1 || text.includes("\t")) && rows.every((r) => numbers.test(r));
  return isBlock ? rows.map((row) => row.split("\t")) : null;
}

/** @param {{block: Record<string, any>}} props */
export function DataGrid({ block }) {
  const model = useModel();
  const scroller = useRef(/** @type {HTMLDivElement | null} */ (null));
  const { first, size, total } = block;
  const [page, pages] = [Math.ceil(first / size), Math.max(Math.ceil(total / size), 1)];

  useEffect(() => void scroller.current?.scrollTo({ top: 0 }), [first]);

  const table = useMemo(() => {
    /** @param {string} entry @param {boolean} [adds] */
    function edit(entry, adds = false) {
      const edits = [model.params.edits, entry].filter(Boolean).join(";");
      model.set(adds && block.rows.length === size ? { edits, row: `${total + 1}` } : { edits });
    }
    return <Cells block={block} open={page === pages} edit={edit} />;
  }, [block, model, page, pages, size, total]);

  return (
    <div class="data-grid">
      <div class="data-scroll" ref={scroller}>
        {table}
      </div>
      {block.more_columns > 0 && <p class="text note">And {block.more_columns} more columns.</p>}
      {pages > 1 && (
        <Pager
          paging={{ page, pages, first, total }}
          onTurn={(to) => model.set({ row: `${(to - 1) * size + 1}` })}
        />
      )}
    </div>
  );
}

/** @param {{block: Record<string, any>, open: boolean, edit: (entry: string, adds?: boolean) => void}} props */
function Cells({ block, open, edit }) {
  const columns = /** @type {Column[]} */ (block.columns);
  // One row is in the tab order. The arrow keys reach the others.
  const [activeLine, setActiveLine] = useState(NAMES_LINE);
  // The blank row that is being typed in has another under it before Python has answered.
  const [started, setStarted] = useState(NAMES_LINE);
  useEffect(() => {
    const typing = document.activeElement?.closest(".data-grid");
    setStarted((line) => (typing && line >= block.next_line ? line : NAMES_LINE));
  }, [block.next_line]);
  const length = open ? Math.max(started + 2 - block.next_line, 1) : 0;
  const blanks = Array.from({ length }, (_, index) => block.next_line + index);
  /** @type {Row[]} */
  const rows = [...block.rows, ...blanks.map((line) => [line, columns.map(() => ({ text: "" }))])];
  const active = rows.some(([line]) => line === activeLine) ? activeLine : NAMES_LINE;

  /** @param {number} line @param {Column} column @param {CellData} cell @param {string} label */
  const input = (line, column, cell, label) => (
    <Cell
      cell={cell}
      label={label}
      placeholder={line === block.next_line && column === columns[0] ? "Add" : undefined}
      tabbable={line === active}
      onFocus={() => setActiveLine(line)}
      onType={() => line >= block.next_line && setStarted(Math.max(line, started))}
      onCommit={(text) => edit(`${line},${column.place},${escaped(text)}`, line >= block.next_line)}
    />
  );
  /**
   * Numbers that fit fill the cells from here on. Any other paste is a new table.
   * @param {ClipboardEvent} event @param {number} row @param {number} place
   */
  function fill(event, row, place) {
    const pasted = numberRows(event.clipboardData?.getData("text/plain") ?? "");
    if (!pasted || pasted.length > (open ? block.size : block.rows.length - row)) return;
    if (pasted.some((cells) => place + cells.length > columns.length)) return;
    if (row === 0 && pasted[0].length === columns.length) return;
    event.preventDefault();
    event.stopPropagation();
    /** @type {HTMLElement} */ (event.target).blur();
    /** @param {number} at */
    const line = (at) => block.rows[at]?.[0] ?? block.next_line + at - block.rows.length;
    edit(pasted.map((cells, k) => [line(row + k), place, ...cells.map(escaped)]).join(";"));
  }
  /** @param {Column} column */
  const look = (column) => `${column.text ? "words" : ""} ${column.used ? "" : "unused"}`;

  return (
    <table aria-label="The data" onKeyDown={moveFocus}>
      <thead>
        <tr>
          <td />
          {columns.map((column) => (
            <th key={column.place} scope="col" class={look(column)} title={column.header}>
              {input(
                NAMES_LINE,
                column,
                { text: column.name },
                `Name of column ${column.place + 1}`,
              )}
              {column.unit && <small>{column.unit}</small>}
            </th>
          ))}
          <td />
        </tr>
      </thead>
      <tbody>
        {rows.map(([line, cells], row) => (
          <tr key={line}>
            <th scope="row" aria-label={line < block.next_line ? undefined : "New row"}>
              {line < block.next_line ? line : "+"}
            </th>
            {columns.map((column, index) => (
              <td
                key={column.place}
                class={look(column)}
                onPaste={(event) => fill(event, row, column.place)}
              >
                {input(
                  line,
                  column,
                  cells[index],
                  `${column.name}, ${line < block.next_line ? `line ${line}` : "new row"}`,
                )}
                {cells[index].date && <small>{cells[index].date}</small>}
              </td>
            ))}
            <td>
              {line < block.next_line && (
                <button
                  type="button"
                  aria-label={`Delete line ${line}`}
                  title="Delete this row"
                  tabIndex={line === active ? 0 : -1}
                  onClick={({ currentTarget }) => {
                    currentTarget
                      .closest("tr")
                      ?.nextElementSibling?.querySelector("button")
                      ?.focus();
                    edit(`${line}`);
                  }}
                >
                  <Icon name="close" />
                </button>
              )}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
