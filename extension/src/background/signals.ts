// A content script shares a process with its page, so nothing that it sends is passed on as it came.
import { MAX_RESULTS } from "../engines/read";
import type { ActivityEvent } from "../shared/api";
import { PAGE_ACTIONS, type PageResult, type Signal } from "../shared/messages";
import { tidy } from "../shared/text";
import { storableUrl } from "../shared/urls";

const MAX_SPAN_MS = 86_400_000;

const clamp = (value: number, most: number) => Math.min(Math.max(Number(value) || 0, 0), most);

/** A URL that cannot be stored becomes empty, so that the others keep their places. */
export function checkedResults(results: PageResult[]): PageResult[] {
  return results.slice(0, MAX_RESULTS).map(({ url, title, snippet }) => ({
    url: storableUrl(url) ?? "",
    title: tidy(title),
    snippet: tidy(snippet),
  }));
}

export function checkedSignal(signal: Signal): Signal {
  if (!/^[\w-]{1,64}$/.test(signal.id)) throw new Error("A signal has a malformed id.");
  const time = Math.round(clamp(signal.time, Date.now()));
  return signal.type === "search"
    ? { ...signal, time, query: tidy(signal.query), results: checkedResults(signal.results) }
    : { ...signal, time };
}

/** The event for a signal that has no bearing on the click chain. */
export function plainEvent(signal: Signal, visit: string): ActivityEvent {
  const stamp = { id: signal.id, visit, time: signal.time };
  switch (signal.type) {
    case "title":
      return { ...stamp, type: signal.type, title: tidy(signal.title) };
    case "attention":
    case "idle":
      return { ...stamp, type: signal.type, ms: Math.round(clamp(signal.ms, MAX_SPAN_MS)) };
    case "scroll":
      return { ...stamp, type: signal.type, depth: clamp(signal.depth, 1) };
    default: {
      const type = PAGE_ACTIONS.find((action) => action === signal.type);
      if (!type) throw new Error("A signal has an unknown type.");
      return { ...stamp, type };
    }
  }
}
