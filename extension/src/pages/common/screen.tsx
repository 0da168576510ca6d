// What the extension's own screens share.
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { API_VERSION, type Params, type Result } from "../../shared/api";
import { client, type ScreenMethod, type ScreenRequests } from "../../shared/messages";
import { messageOf } from "../../shared/text";
import "./screen.css";

const PATIENCE_MS = 10_000;

export const ask = client<ScreenRequests>();

export function callAgent<M extends ScreenMethod>(method: M, params: Params<M>): Promise<Result<M>> {
  return new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("The agent does not answer.")), PATIENCE_MS);
    ask("agent", { method, params }).then((result) => resolve(result as Result<M>), reject);
  });
}

export async function agentStatus(): Promise<Result<"status">> {
  const status = await callAgent("status", {});
  if (status.api !== API_VERSION) throw new Error(`Version ${status.version} does not match this extension.`);
  return status;
}

export interface Loaded<T> {
  value?: T;
  problem?: string;
  reload(): void;
}

/** Loads again when `inputs` change, and keeps showing the last value until then. */
export function useLoaded<T>(load: () => Promise<T>, inputs: unknown[] = []): Loaded<T> {
  const [outcome, setOutcome] = useState<{ value?: T; problem?: string }>({});
  const [round, setRound] = useState(0);
  useEffect(() => {
    let latest = true;
    load().then(
      (value) => latest && setOutcome({ value }),
      (error) => latest && setOutcome({ problem: messageOf(error) }),
    );
    return () => {
      latest = false;
    };
  }, [round, ...inputs]);
  return { ...outcome, reload: () => setRound((last) => last + 1) };
}

export function Heading({ children }: { children: ComponentChildren }) {
  return (
    <h1>
      <img src="icons/icon.svg" alt="" />
      {children}
    </h1>
  );
}

export function AgentProblem({ of: { problem, reload } }: { of: Loaded<unknown> }) {
  if (problem === undefined) return null;
  return (
    <div class="notice warning row" role="alert">
      <div>
        <p>
          <strong>Waymark cannot reach its agent.</strong> Run <code>install/setup</code> in Waymark’s folder.
        </p>
        <p>
          <small>{problem}</small>
        </p>
      </div>
      <button type="button" onClick={reload}>
        Try again
      </button>
    </div>
  );
}

export interface Action {
  busy: boolean;
  /** Why the agent refused the last one. */
  refusal?: string;
  run(work: () => Promise<unknown>): Promise<void>;
}

/** Changes made through the agent, one at a time. `done` follows each, whether it worked or not. */
export function useAction(done: () => void = () => {}): Action {
  const [progress, setProgress] = useState<Omit<Action, "run">>({ busy: false });
  async function run(work: () => Promise<unknown>) {
    setProgress({ busy: true });
    setProgress({ busy: false, refusal: await work().then(() => undefined, messageOf) });
    done();
  }
  return { ...progress, run };
}

export function Refusal({ of: { refusal } }: { of: Action }) {
  if (refusal === undefined) return null;
  return (
    <p class="notice warning" role="alert">
      {refusal}
    </p>
  );
}

/** A button that ignores the second click of a double click, which would land on what has taken its place. */
export function Button(props: {
  class?: string;
  disabled?: boolean;
  press(): void;
  children: ComponentChildren;
}) {
  return (
    <button
      type="button"
      class={props.class}
      disabled={props.disabled}
      onClick={(click) => click.detail <= 1 && props.press()}
    >
      {props.children}
    </button>
  );
}
