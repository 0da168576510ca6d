import { useState } from "preact/hooks";
import type { ScopeHost } from "../../shared/api";
import { AgentProblem, Button, callAgent, Refusal, useAction, useLoaded } from "../common/screen";
import type { ViewProps } from "./paged";
import { Widen } from "./widen";

function Hosts(props: { hosts: ScopeHost[]; verb: string; busy: boolean; press(host: ScopeHost): void }) {
  return (
    <ul>
      {props.hosts.map((host) => (
        <li key={host.host} class="row">
          <span>
            {host.host}
            {host.internal && <span class="tag">Internal: always asks</span>}
          </span>
          <Button class={props.verb.toLowerCase()} disabled={props.busy} press={() => props.press(host)}>
            {props.verb}
          </Button>
        </li>
      ))}
    </ul>
  );
}

function NewHost({ ask }: { ask(host: ScopeHost): void }) {
  function submit(submission: Event) {
    submission.preventDefault();
    const fields = new FormData(submission.currentTarget as HTMLFormElement);
    ask({ host: String(fields.get("host")).trim(), internal: fields.has("internal") });
  }
  return (
    <form class="row" onSubmit={submit}>
      <input type="text" name="host" required aria-label="Host" placeholder="docs.example.org" />
      <label>
        <input type="checkbox" name="internal" /> Internal
      </label>
      <button type="submit">Add</button>
    </form>
  );
}

export function Scope({ pool, changed }: ViewProps) {
  const scope = useLoaded(() => callAgent("scope.list", { pool: pool.name }), [pool]);
  const action = useAction(changed);
  // A copy, so that a proposal which grows meanwhile does not grow under the question.
  const [asked, setAsked] = useState<ScopeHost[]>();
  if (!scope.value) return <AgentProblem of={scope} />;
  if (asked)
    return <Widen pool={pool.name} hosts={asked} action={action} close={() => setAsked(undefined)} />;
  const { hosts, unaccepted } = scope.value;
  const remove = ({ host }: ScopeHost) =>
    action.run(() => callAgent("scope.remove", { pool: pool.name, hosts: [host] }));
  return (
    <>
      <Refusal of={action} />
      <div class="panel hosts">
        <p class="quiet">
          {hosts.length === 0
            ? "Your scope is empty: nothing leaves by itself."
            : "Marks for these sites’ public pages leave by themselves."}
        </p>
        <Hosts hosts={hosts} verb="Remove" busy={action.busy} press={remove} />
        <NewHost key={hosts.length} ask={(host) => setAsked([host])} />
      </div>
      {unaccepted.length > 0 && (
        <div class="panel hosts">
          <div class="row">
            <p class="quiet">The pool proposes these.</p>
            <Button class="accept-all primary" press={() => setAsked(unaccepted)}>
              Accept all
            </Button>
          </div>
          <Hosts hosts={unaccepted} verb="Accept" busy={action.busy} press={(host) => setAsked([host])} />
        </div>
      )}
    </>
  );
}
