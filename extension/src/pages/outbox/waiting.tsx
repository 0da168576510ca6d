import { useState } from "preact/hooks";
import type { OutboxMark } from "../../shared/api";
import { MarkTexts } from "../common/mark";
import { type Action, Button, callAgent } from "../common/screen";
import { PagedMarks, type ViewProps } from "./paged";
import { Widen } from "./widen";

function Fate({ mark, widen }: { mark: OutboxMark; widen(): void }) {
  if (mark.public) {
    return (
      <p class="fate automatic notice">
        Will leave by itself, with the query “<bdi>{mark.public.query}</bdi>” and the title “
        <bdi>{mark.public.title}</bdi>”.
      </p>
    );
  }
  if (mark.automatic) {
    return (
      <p class="fate automatic notice">
        Will leave by itself if it passes the checks{mark.reason && `; for now, ${mark.reason}`}.
      </p>
    );
  }
  return (
    <p class="fate quiet">
      Needs approval: {mark.reason}.{" "}
      {mark.outside_scope && (
        <Button class="always" press={widen}>
          Always share this site…
        </Button>
      )}
    </p>
  );
}

function WaitingMark({ mark, action }: { mark: OutboxMark; action: Action }) {
  const [widening, setWidening] = useState(false);
  const decide = (method: "outbox.approve" | "outbox.discard") => () =>
    action.run(() => callAgent(method, { pool: mark.pool, ids: [mark.id] }));
  return (
    <>
      <div class="text">
        <MarkTexts mark={mark} />
        <Fate mark={mark} widen={() => setWidening(true)} />
      </div>
      <div class="row">
        <Button class="discard" disabled={action.busy} press={decide("outbox.discard")}>
          Discard
        </Button>
        <Button
          class={mark.automatic ? "approve" : "approve primary"}
          disabled={action.busy}
          press={decide("outbox.approve")}
        >
          {mark.automatic ? "Approve uncut" : "Approve"}
        </Button>
      </div>
      {widening && (
        <Widen
          pool={mark.pool}
          hosts={[{ host: mark.site, internal: false }]}
          action={action}
          close={() => setWidening(false)}
        />
      )}
    </>
  );
}

export function Waiting({ pool, changed }: ViewProps) {
  return (
    <PagedMarks
      load={(page) => callAgent("outbox.list", { pool: pool.name, ...page })}
      version={pool}
      changed={changed}
      empty="Nothing is waiting. Marks appear here after you search and read."
      show={(mark, action) => <WaitingMark mark={mark} action={action} />}
    />
  );
}
