import { useState } from "preact/hooks";
import type { Result } from "../shared/api";
import { tidy } from "../shared/text";
import { MarkTexts } from "./common/mark";
import { Button, callAgent, Refusal, useAction } from "./common/screen";

/** Shares a page under typed keywords, once the agent has said what would leave and the member has seen that. */
export function SharePage({ url, title, pools }: { url: string; title: string; pools: string[] }) {
  const [keywords, setKeywords] = useState("");
  const [pool, setPool] = useState(pools[0]);
  const [mark, setMark] = useState<Result<"share">>();
  const action = useAction();
  const call = (params: Parameters<typeof callAgent<"share">>[1]) =>
    action.run(() => callAgent("share", params).then(setMark));

  function review(submission: Event) {
    submission.preventDefault();
    call({ pool, url, title: tidy(title), keywords: tidy(keywords), dry_run: true });
  }

  const asking = (
    <>
      <input
        type="text"
        required
        aria-label="Keywords"
        placeholder="What a colleague would search for"
        value={keywords}
        onInput={({ currentTarget }) => setKeywords(currentTarget.value)}
      />
      <div class="row">
        {pools.length > 1 ? (
          <select
            aria-label="Pool"
            value={pool}
            onChange={({ currentTarget }) => setPool(currentTarget.value)}
          >
            {pools.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        ) : (
          <span class="quiet">
            With <bdi>{pool}</bdi>
          </span>
        )}
        <button type="submit" class="review" disabled={action.busy}>
          Review
        </button>
      </div>
    </>
  );
  const showing = mark && (
    <>
      <div>
        <MarkTexts mark={mark} />
      </div>
      <p class="quiet" role="status">
        {mark.shared ? "Shared with" : "This goes under your name to"} <bdi>{mark.pool}</bdi>.
      </p>
      {!mark.shared && (
        <div class="row">
          <Button press={() => setMark(undefined)}>Back</Button>
          <Button
            class="share primary"
            disabled={action.busy}
            press={() => call({ pool: mark.pool, url: mark.url, title: mark.title, keywords: mark.query })}
          >
            Share
          </Button>
        </div>
      )}
    </>
  );
  return (
    <details class="panel" id="share">
      <summary>Share this page under keywords</summary>
      <form onSubmit={review}>
        {showing ?? asking}
        <Refusal of={action} />
      </form>
    </details>
  );
}
