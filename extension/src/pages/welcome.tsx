import { render } from "preact";
import type { State } from "../shared/messages";
import { AgentProblem, agentStatus, ask, Heading, useLoaded } from "./common/screen";
import "./welcome.css";

function Terms() {
  return (
    <>
      <div class="columns">
        <section class="panel">
          <h2>Recorded on this computer</h2>
          <ul>
            <li>The address and title of each page that you visit, and the link that led there</li>
            <li>
              <strong>The text of those pages and PDFs</strong>, so that you can search it. That includes
              pages where you are signed in
            </li>
            <li>Your queries on Google, Bing and DuckDuckGo, and the results shown</li>
            <li>Time spent on a page, how far you scroll, and how many tabs and windows are open</li>
            <li>That you copied, pasted, searched within, printed, saved, bookmarked or submitted</li>
          </ul>
        </section>
        <section class="panel">
          <h2>Never recorded</h2>
          <ul>
            <li>Keystrokes, what you enter in forms and editors, or what is on the clipboard</li>
            <li>The text of a page that asks for a password</li>
            <li>Anything in a private window, or while Waymark is paused</li>
            <li>
              Anything on a blocked site. Well-known mail, chat, banking and health sites start out blocked
            </li>
            <li>Passwords and known kinds of token in addresses</li>
          </ul>
        </section>
      </div>
      <section class="panel">
        <h2>Deleting history deletes it here too</h2>
        <p>
          When you delete a page from this browser’s history, Waymark forgets it. When you clear all history,
          Waymark hides those visits and asks whether to erase them.
        </p>
      </section>
      <section class="panel">
        <h2>Nothing is shared until you say so</h2>
        <p>
          If you join a pool, Waymark proposes <em>marks</em>: this page served, or failed, this query. Each
          waits in your outbox until you approve it, and then goes to that pool under your name. For sites
          that you choose, public pages can go without asking. A search engine can see that its results moved,
          but cannot read who moved them or why.
        </p>
      </section>
    </>
  );
}

function Decision({ state, onConsent }: { state: State; onConsent(): void }) {
  if (state.consented) {
    return (
      <p class="notice" id="consented" role="status">
        <strong>Waymark is {state.paused ? "paused" : "on"}.</strong> Search as you always do. Its toolbar
        button pauses it, blocks a site and opens the <a href="outbox.html">outbox</a>.
      </p>
    );
  }
  return (
    <div class="row">
      <p class="quiet">Until you agree, nothing is recorded. To decline, close this tab.</p>
      <button type="button" class="primary" id="consent" onClick={onConsent}>
        Agree and start
      </button>
    </div>
  );
}

function Welcome() {
  const state = useLoaded(() => ask("state", {}));
  const status = useLoaded(agentStatus);
  return (
    <main>
      <Heading>Welcome to Waymark</Heading>
      <p class="lead">
        Waymark notices which page ended a search. When you or a member of your pool searches for something
        similar, that page rises to the top, with the reason beside it. It also lets you search everything
        that you have read.
      </p>
      <Terms />
      <AgentProblem of={status} />
      {status.value && (
        <p class="quiet" id="agent">
          The agent is running. It keeps your records in <code>{status.value.profile}</code>.
        </p>
      )}
      {state.value && (
        <Decision state={state.value} onConsent={() => ask("consent", null).then(state.reload)} />
      )}
    </main>
  );
}

render(<Welcome />, document.body);
