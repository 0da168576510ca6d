import { render } from "preact";
import { useEffect } from "preact/hooks";
import type { State } from "../shared/messages";
import { count } from "../shared/text";
import { AgentProblem, agentStatus, ask, Heading, useLoaded } from "./common/screen";
import { PageTextNote } from "./page-text-note";
import { SharePage } from "./share-page";
import "./popup.css";

async function loadState(): Promise<State & { tab?: chrome.tabs.Tab }> {
  const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
  return { ...(await ask("state", { url: tab?.url, tab: tab?.id })), tab };
}

function Setting(props: { id: string; name: string; detail: string; action: string; onClick(): void }) {
  return (
    <section class="panel row">
      <div aria-live="polite">
        <h2>{props.name}</h2>
        <p class="quiet">{props.detail}</p>
      </div>
      <button type="button" id={props.id} onClick={props.onClick}>
        {props.action}
      </button>
    </section>
  );
}

function Settings({ state: { consented, paused, site, text }, reload }: { state: State; reload(): void }) {
  if (!consented) {
    const open = () => chrome.tabs.create({ url: "welcome.html" });
    return <Setting id="start" name="Off" detail="Nothing is recorded yet" action="Set up" onClick={open} />;
  }
  return (
    <>
      <Setting
        id="pause"
        name={paused ? "Paused" : "On"}
        detail={paused ? "Nothing is recorded or re-ranked" : "Recording on this computer"}
        action={paused ? "Resume" : "Pause"}
        onClick={() => ask("setPaused", { paused: !paused }).then(reload)}
      />
      {site && (
        <Setting
          id="block"
          name={site.name}
          detail={site.blocked ? "Blocked: never recorded" : "Not blocked"}
          action={site.blocked ? "Unblock" : "Block"}
          onClick={() => ask("setBlocked", { site: site.name, blocked: !site.blocked }).then(reload)}
        />
      )}
      {text && <PageTextNote text={text} />}
    </>
  );
}

function Backlog({ state: { queued, queueFull, problem }, reachable }: { state: State; reachable: boolean }) {
  if (problem === undefined || queued === 0) return null;
  return (
    <p class="quiet" id="backlog">
      {count(queued, "event")} kept here until the agent can store {queued === 1 ? "it" : "them"}.
      {queueFull && " There is no room for more."} {reachable && problem}
    </p>
  );
}

function Popup() {
  const status = useLoaded(agentStatus);
  const state = useLoaded(loadState, [status.value, status.problem]);
  // What becomes of the page's text is noted in the session's storage, perhaps while the popup is open.
  useEffect(() => chrome.storage.session.onChanged.addListener(state.reload), []);
  const hidden = status.value?.hidden ?? 0;
  const pools = status.value?.pools ?? [];
  const waiting = pools.reduce((sum, pool) => sum + pool.waiting, 0);
  const members = pools.filter(({ state }) => state === "member").map(({ name }) => name);
  const page = state.value?.site?.blocked === false ? state.value.tab : undefined;
  return (
    <main>
      <Heading>Waymark</Heading>
      {hidden > 0 && (
        <p class="notice warning" id="hidden">
          {count(hidden, "visit")} from a cleared history {hidden === 1 ? "is" : "are"} hidden.{" "}
          <a href="cleared.html" target="_blank" rel="noopener">
            Erase or keep?
          </a>
        </p>
      )}
      {state.value && <Settings state={state.value} reload={state.reload} />}
      {page?.url && members.length > 0 && (
        <SharePage url={page.url} title={page.title ?? ""} pools={members} />
      )}
      <AgentProblem of={status} />
      {state.value && <Backlog state={state.value} reachable={status.value !== undefined} />}
      {pools
        .filter(({ problem }) => problem)
        .map(({ name, problem }) => (
          <p key={name} class="notice warning">
            Members of <bdi>{name}</bdi> cannot reach this computer: {problem}
          </p>
        ))}
      <p class="row">
        <a href="outbox.html" target="_blank" rel="noopener">
          Open the outbox
        </a>
        {pools.length > 0 && <span class="quiet">{count(waiting, "mark")} waiting</span>}
      </p>
    </main>
  );
}

render(<Popup />, document.body);
