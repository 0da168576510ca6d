import type { ScopeHost } from "../../shared/api";
import { type Action, AgentProblem, Button, callAgent, useLoaded } from "../common/screen";

/** Asks for the member's yes to exactly these hosts, under the agent's warning. */
export function Widen({
  pool,
  hosts,
  action,
  close,
}: {
  pool: string;
  hosts: ScopeHost[];
  action: Action;
  close(): void;
}) {
  const scope = useLoaded(() => callAgent("scope.list", { pool }));
  const named = (internal: boolean) =>
    hosts.filter((host) => host.internal === internal).map(({ host }) => host);
  const [open, internal] = [named(false), named(true)];
  const add = () =>
    action.run(() => callAgent("scope.add", { pool, hosts: open, internal_hosts: internal })).then(close);
  if (!scope.value) return <AgentProblem of={scope} />;
  return (
    <div class="question" role="alertdialog" aria-label="Widen your scope">
      {open.length > 0 && (
        <div class="notice warning">
          <p>
            <strong>
              Always share {open.join(", ")} with <bdi>{pool}</bdi>?
            </strong>
          </p>
          <p>{scope.value.warning}</p>
        </div>
      )}
      {internal.length > 0 && (
        <p>Name internal, so that it is never fetched and always needs approval: {internal.join(", ")}</p>
      )}
      <div class="row">
        <Button press={close}>Cancel</Button>
        <Button class="widen primary" disabled={action.busy} press={add}>
          {open.length > 0 ? "Always share" : "Name internal"}
        </Button>
      </div>
    </div>
  );
}
