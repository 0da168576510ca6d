import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { OutboxMark, Pool } from "../shared/api";
import { count, messageOf } from "../shared/text";
import { PageLink } from "./common/link";
import { AgentProblem, callAgent, Heading, useLoaded } from "./common/screen";
import "./outbox.css";

/** A reply may not exceed 1 MB, and one mark's JSON stays under 32 kB. */
const PAGE_SIZE = 25;

type Decision = "outbox.approve" | "outbox.discard";

function Mark({ mark, busy, decide }: { mark: OutboxMark; busy: boolean; decide(decision: Decision): void }) {
  // The second click of a double click would land on the mark that has taken this one's place.
  const on = (decision: Decision) => (click: MouseEvent) => click.detail <= 1 && decide(decision);
  return (
    <li class="mark panel row">
      <div class="text">
        <p>
          <span class={mark.weight > 0 ? "tag served" : "tag"}>{mark.weight > 0 ? "Served" : "Failed"}</span>
          <strong>
            <bdi class="query">{mark.query}</bdi>
          </strong>
          <span class="quiet"> · {mark.day}</span>
        </p>
        <h3>
          <PageLink url={mark.url} title={mark.title} target="_blank" />
        </h3>
        <p class="url quiet">{mark.url}</p>
        {mark.flags.map((flag) => (
          <span key={flag} class="tag flag">
            Looks private: {flag}
          </span>
        ))}
      </div>
      <div class="row">
        <button type="button" class="discard" disabled={busy} onClick={on("outbox.discard")}>
          Discard
        </button>
        <button type="button" class="approve primary" disabled={busy} onClick={on("outbox.approve")}>
          Approve
        </button>
      </div>
    </li>
  );
}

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

function PoolOutbox({ pool }: { pool: Pool }) {
  const [offset, setOffset] = useState(0);
  const [deciding, setDeciding] = useState<string>();
  const [refusal, setRefusal] = useState<string>();
  const list = useLoaded(
    () => callAgent("outbox.list", { pool: pool.name, offset, limit: PAGE_SIZE }),
    [pool, offset],
  );
  const { marks, total } = list.value ?? { marks: [], total: pool.waiting };
  useEffect(() => {
    setDeciding(undefined);
    if (list.value && offset > 0 && offset >= total) setOffset(offset - PAGE_SIZE);
  }, [list.value]);

  async function decide(id: string, decision: Decision) {
    setDeciding(id);
    const decided = callAgent(decision, { pool: pool.name, ids: [id] });
    setRefusal(await decided.then(() => undefined, messageOf));
    list.reload();
  }

  return (
    <section class="pool">
      <div class="row">
        <h2 dir="auto">{pool.name}</h2>
        <p class="quiet" role="status">
          {total} waiting · {count(pool.members, "member")} · you are <bdi>{pool.me}</bdi>
        </p>
      </div>
      <AgentProblem of={list} />
      {refusal && (
        <p class="notice warning" role="alert">
          {refusal}
        </p>
      )}
      {list.value && total === 0 && (
        <p class="panel empty quiet">Nothing is waiting. Marks appear here after you search and read.</p>
      )}
      <ul class="marks">
        {marks.map((mark) => (
          <Mark
            key={mark.id}
            mark={mark}
            busy={deciding === mark.id}
            decide={(how) => decide(mark.id, how)}
          />
        ))}
      </ul>
      {list.value && <Pager offset={offset} total={total} turn={setOffset} />}
    </section>
  );
}

function Outbox() {
  const pools = useLoaded(() => callAgent("pool.list", {}));
  useEffect(() => document.addEventListener("visibilitychange", () => document.hidden || pools.reload()), []);
  return (
    <main>
      <Heading>Outbox</Heading>
      <p class="quiet">
        These marks have not left this computer. Approving one sends its query, address, title, verdict and
        day to the pool’s members, under your name.
      </p>
      <AgentProblem of={pools} />
      {pools.value?.pools.length === 0 && (
        <p class="panel empty quiet">
          You are not in a pool, so there is nobody to share with. <br />
          Start one with <code>waymark pool create NAME</code>, or join one with{" "}
          <code>waymark pool join INVITE</code>.
        </p>
      )}
      {pools.value?.pools.map((pool) => (
        <PoolOutbox key={pool.name} pool={pool} />
      ))}
    </main>
  );
}

render(<Outbox />, document.body);
