// The question after a browser's whole history was cleared: erase Waymark's record of it too, or keep it?
import { render } from "preact";
import { useState } from "preact/hooks";
import { count, messageOf } from "../shared/text";
import { AgentProblem, ask, callAgent, Heading, useLoaded } from "./common/screen";
import "./cleared.css";

function Question({ visits, busy, decide }: { visits: number; busy: boolean; decide(erase: boolean): void }) {
  return (
    <>
      <p>
        Waymark has hidden its own record of that history: <strong>{count(visits, "visit")}</strong>. Until
        you decide, it stays on this computer, and no search finds it.
      </p>
      <section class="panel row">
        <div>
          <h2>Erase it here too</h2>
          <p class="quiet">
            Removes those visits with their searches and page text, and takes back the marks shared from them.
            This cannot be undone.
          </p>
        </div>
        <button type="button" id="erase" disabled={busy} onClick={() => decide(true)}>
          Erase
        </button>
      </section>
      <section class="panel row">
        <div>
          <h2>Keep it in Waymark</h2>
          <p class="quiet">You can search those pages again. The browser’s history stays empty.</p>
        </div>
        <button type="button" id="keep" disabled={busy} onClick={() => decide(false)}>
          Keep
        </button>
      </section>
    </>
  );
}

function Cleared() {
  const question = useLoaded(() => callAgent("history.hidden", {}));
  const [progress, setProgress] = useState<{ busy?: boolean; outcome?: string; problem?: string }>({});
  const hidden = question.value?.hidden ?? [];
  const visits = hidden.reduce((sum, browser) => sum + browser.visits, 0);

  async function decide(erase: boolean) {
    setProgress({ busy: true });
    try {
      // Only for the browsers that were counted here: another may have been cleared since.
      for (const { browser } of hidden)
        await ask("agent", { method: "history.decide", params: { browser, erase } });
      setProgress({ outcome: `${erase ? "Erased" : "Kept"} ${count(visits, "visit")}.` });
    } catch (error) {
      setProgress({ problem: messageOf(error) });
    }
  }

  const outcome =
    progress.outcome ?? (question.value && hidden.length === 0 && "Nothing waits for a decision.");
  return (
    <main>
      <Heading>Your browser’s history was cleared</Heading>
      <AgentProblem of={question} />
      {outcome ? (
        <p class="notice" role="status">
          <strong>{outcome}</strong> You can close this tab.
        </p>
      ) : (
        question.value && <Question visits={visits} busy={progress.busy ?? false} decide={decide} />
      )}
      {progress.problem && (
        <p class="notice warning" role="alert">
          That did not work: {progress.problem}
        </p>
      )}
    </main>
  );
}

render(<Cleared />, document.body);
