import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type Action, AgentProblem, Refusal, useAction, useLoaded } from "../common/screen";

/** A reply may not exceed 1 MB, and one mark's JSON stays under 40 kB. */
const PAGE_SIZE = 25;

function Pager({ offset, total, turn }: { offset: number; total: number; turn(offset: number): void }) {
  if (total <= PAGE_SIZE) return null;
  const end = Math.min(offset + PAGE_SIZE, total);
  return (
    <nav class="row" aria-label="Pages of marks">
      <button type="button" disabled={offset === 0} onClick={() => turn(offset - PAGE_SIZE)}>
        Newer
      </button>
      <span class="quiet">
        {offset + 1}–{end} of {total}
      </span>
      <button type="button" class="older" disabled={end === total} onClick={() => turn(end)}>
        Older
      </button>
    </nav>
  );
}

interface Props<Mark> {
  load(page: { offset: number; limit: number }): Promise<{ marks: Mark[]; total: number }>;
  /** The marks are loaded again whenever this changes. */
  version: unknown;
  /** To be called after a change; it leads to a new `version`. */
  changed(): void;
  empty: string;
  show(mark: Mark, action: Action): ComponentChildren;
}

export function PagedMarks<Mark extends { id: string }>({
  load,
  version,
  changed,
  empty,
  show,
}: Props<Mark>) {
  const [offset, setOffset] = useState(0);
  const list = useLoaded(() => load({ offset, limit: PAGE_SIZE }), [version, offset]);
  const action = useAction(changed);
  const { marks, total } = list.value ?? { marks: [], total: 0 };
  useEffect(() => {
    if (list.value && offset > 0 && offset >= total) setOffset(offset - PAGE_SIZE);
  }, [list.value]);
  return (
    <>
      <AgentProblem of={list} />
      <Refusal of={action} />
      {list.value && total === 0 && <p class="panel empty quiet">{empty}</p>}
      <ul class="marks">
        {marks.map((mark) => (
          <li key={mark.id} class="mark panel row">
            {show(mark, action)}
          </li>
        ))}
      </ul>
      <Pager offset={offset} total={total} turn={setOffset} />
    </>
  );
}

export interface ViewProps {
  pool: { name: string };
  changed(): void;
}
