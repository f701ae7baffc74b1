import { useEffect, useMemo, useRef } from "preact/hooks";
import { useModel } from "../context.js";
import { IconButton } from "../Icon.jsx";
import { renderSpan } from "./Spans.jsx";

/** @import {Span} from "../../state/types.js" */
/** @typedef {{page: number, pages: number, first: number, total: number}} Paging */
/** @typedef {{label: string, columns: Span[], rows: Span[][], paging?: Paging, step?: number | null}} TableBlock */

/** @param {{block: Record<string, any>}} props */
export function Table({ block }) {
  const { label, columns, rows, paging, step = null } = /** @type {TableBlock} */ (block);
  const model = useModel();
  const scroller = useRef(/** @type {HTMLElement | null} */ (null));
  const first = paging?.first ?? 0;

  const body = useMemo(
    () =>
      rows.map((row, index) => (
        <tr
          aria-current={first + index === step ? "step" : undefined}
          onClick={step === null ? undefined : () => model.set({ player: `${first + index}` })}
        >
          {row.map((cell) => (
            <td>{renderSpan(cell)}</td>
          ))}
        </tr>
      )),
    [rows, first, step, model],
  );

  // Not scrollIntoView, which would scroll the page, and the host of an embed.
  useEffect(() => {
    const box = scroller.current;
    if (!box) return;
    const row = /** @type {HTMLElement | null} */ (box.querySelector("[aria-current]"));
    const top = row?.offsetTop ?? 0;
    const seen = top > box.scrollTop + 30 && top < box.scrollTop + box.clientHeight - 30;
    if (!seen) box.scrollTop = top - box.clientHeight / 2;
  }, [step, first]);

  return (
    <div class={`table ${paging ? "long" : "short"} ${step === null ? "" : "steps"}`}>
      <section class="table-scroll" ref={scroller} tabIndex={0} aria-label={label}>
        <table>
          <thead>
            <tr>
              {columns.map((column) =>
                column === "" ? <td /> : <th scope="col">{renderSpan(column)}</th>,
              )}
            </tr>
          </thead>
          <tbody>{body}</tbody>
        </table>
      </section>
      {paging && paging.pages > 1 && (
        <Pager paging={paging} onTurn={(page) => model.set({ page: `${page}` })} />
      )}
    </div>
  );
}

/** @param {{paging: Paging, onTurn: (page: number) => void}} props */
export function Pager({ paging: { page, pages, total }, onTurn }) {
  /** @param {number} to */
  const turn = (to) => () => onTurn(to);
  const [atStart, atEnd] = [page === 1, page === pages];
  return (
    <div class="pager">
      <IconButton icon="first" label="First page" onClick={turn(1)} disabled={atStart} />
      <IconButton icon="back" label="Previous page" onClick={turn(page - 1)} disabled={atStart} />
      <span>
        Page {page} of {pages.toLocaleString("en-US")} · {total.toLocaleString("en-US")} rows
      </span>
      <IconButton icon="forward" label="Next page" onClick={turn(page + 1)} disabled={atEnd} />
      <IconButton icon="last" label="Last page" onClick={turn(pages)} disabled={atEnd} />
    </div>
  );
}
