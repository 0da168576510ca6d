import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Pool } from "../shared/api";
import { count } from "../shared/text";
import { AgentProblem, callAgent, Heading, useLoaded } from "./common/screen";
import { Ledger } from "./outbox/ledger";
import { Scope } from "./outbox/scope";
import { Waiting } from "./outbox/waiting";
import "./outbox.css";

const VIEWS = { Waiting, Ledger, Scope };

function PoolOutbox({ pool, changed }: { pool: Pool; changed(): void }) {
  const [view, setView] = useState<keyof typeof VIEWS>(pool.state === "member" ? "Waiting" : "Ledger");
  const proposed = useLoaded(() => callAgent("scope.list", { pool: pool.name }), [pool]).value?.unaccepted
    .length;
  const View = VIEWS[view];
  return (
    <section class="pool">
      <div class="row">
        <h2 dir="auto">{pool.name}</h2>
        <p class="quiet" role="status">
          {pool.waiting} waiting · {count(pool.members, "member")} · you are <bdi>{pool.me}</bdi>
        </p>
      </div>
      {pool.withheld && (
        <p class="notice warning">
          This pool has been opened. None of your marks leaves until you run <code>waymark pool agree</code>.
        </p>
      )}
      {pool.state === "member" && (
        <nav class="views" aria-label="Views">
          {(Object.keys(VIEWS) as (keyof typeof VIEWS)[]).map((name) => (
            <button
              key={name}
              type="button"
              class={name.toLowerCase()}
              aria-pressed={name === view}
              onClick={() => setView(name)}
            >
              {name}
              {name === "Scope" && proposed ? ` (${proposed} proposed)` : ""}
            </button>
          ))}
        </nav>
      )}
      <View pool={pool} changed={changed} />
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
        Waiting marks have not left this computer. Approving one sends its query, address, title, verdict and
        day to the pool’s members, under your name. Those of the sites in your scope leave by themselves after
        15 minutes or more, if their page is public. The ledger lists all that has left.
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
        <PoolOutbox key={pool.name} pool={pool} changed={pools.reload} />
      ))}
    </main>
  );
}

render(<Outbox />, document.body);
