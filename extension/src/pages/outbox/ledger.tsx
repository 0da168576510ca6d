import type { LedgerMark } from "../../shared/api";
import { MarkTexts } from "../common/mark";
import { type Action, Button, callAgent } from "../common/screen";
import { PagedMarks, type ViewProps } from "./paged";

const WAYS: Record<LedgerMark["way"], string> = {
  approved: "Approved by you",
  automatic: "Left by itself",
  typed: "Shared under your keywords",
  restored: "Sent after this profile’s backup",
  elsewhere: "Sent from elsewhere",
};

const when = (time: string) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

function SentMark({ mark, action }: { mark: LedgerMark; action: Action }) {
  const retract = () => action.run(() => callAgent("ledger.retract", { pool: mark.pool, ids: [mark.id] }));
  return (
    <>
      <div class="text">
        {mark.content ? <MarkTexts mark={mark.content} /> : <p>Its text is no longer kept.</p>}
        <p class="fate quiet">
          {WAYS[mark.way]}
          {mark.sent && ` · ${when(mark.sent)}`}
        </p>
      </div>
      {mark.state === "shared" ? (
        <Button class="retract" disabled={action.busy} press={retract}>
          Retract
        </Button>
      ) : (
        <span class="tag">{mark.state === "retracted" ? "Retracted" : "Expired"}</span>
      )}
    </>
  );
}

export function Ledger({ pool, changed }: ViewProps) {
  return (
    <PagedMarks
      load={(page) => callAgent("ledger.list", { pool: pool.name, ...page })}
      version={pool}
      changed={changed}
      empty="No mark has left for this pool."
      show={(mark, action) => <SentMark mark={mark} action={action} />}
    />
  );
}
