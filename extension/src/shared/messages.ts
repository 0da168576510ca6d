// Every message between the parts of the extension. Each kind of sender has its own set of requests,
// and the background decides by the sender's address which set applies.
import type { Method, Params, Result } from "./api";

export interface PageResult {
  url: string;
  title: string;
  snippet: string;
}

export const PAGE_ACTIONS = ["copy", "paste", "find", "print", "save", "submit"] as const;

/** What a content script can say about its page. */
export type Observation =
  | { type: (typeof PAGE_ACTIONS)[number] }
  | { type: "title"; title: string }
  | { type: "attention" | "idle"; ms: number }
  | { type: "scroll"; depth: number }
  /** `results` are in the engine's order; `ranked` says whether the user sees Waymark's. */
  | { type: "search"; query: string; results: PageResult[]; ranked: boolean }
  /** The page was already open when recording began. */
  | { type: "present" }
  /** The page began to load another document. */
  | { type: "depart"; to: string; byUser: boolean; byForm: boolean }
  /** The page changed its address within one document. */
  | { type: "route"; to: string; byUser: boolean; kind: NavigationType };

/** The id becomes the event's, so a report that is sent twice is stored once. */
export type Signal = Observation & { id: string; time: number };

export interface Report {
  url: string;
  signals: Signal[];
}

export interface Search {
  url: string;
  query: string;
  results: PageResult[];
}

/** One place in the new order. A `card` is an opaque handle for the frame to show there. */
export type Place = { index: number; card?: string } | { index?: undefined; card: string };

/** All that a content script learns of a ranking. */
export interface Plan {
  places: Place[];
  summary: string;
}

export type Card =
  | { kind: "summary"; engine: string }
  | { kind: "reasons"; raised: boolean; reasons: string[] }
  | { kind: "added"; url: string; title: string; reasons: string[] };

/** Why a page offers no text. */
export const PAGE_REASONS = [
  "password",
  "editor",
  "typed",
  "form",
  "empty",
  "unchanged",
  "lingering",
  "uncached",
  "incomplete",
  "large",
] as const;

/** A `rough` text was read in haste, and is better than none. A `pdf` is in base64. */
export type PageText =
  { text: string; rough: boolean } | { pdf: string } | { withheld: (typeof PAGE_REASONS)[number] };

/** Why a visit takes no text, whatever its page offers. */
export type Bar = "form" | "address" | "deleted";

/** What became of a page's text. */
export interface TextFate {
  fate:
    | "kept"
    | "unread"
    | "queued"
    | "blocked"
    | "paused"
    | "results"
    | "unrecorded"
    | "full"
    | "unreadable"
    | Bar
    | (typeof PAGE_REASONS)[number];
  /** The agent's own words. */
  detail?: string;
}

export interface State {
  consented: boolean;
  paused: boolean;
  /** Events and changes that the agent has not acknowledged. */
  queued: number;
  queueFull: boolean;
  /** Why the queue is not moving. */
  problem?: string;
  site?: { name: string; blocked: boolean };
  text?: TextFate;
}

export const SCREEN_METHODS = [
  "status",
  "pool.list",
  "outbox.list",
  "outbox.approve",
  "outbox.discard",
  "share",
  "ledger.list",
  "ledger.retract",
  "scope.list",
  "scope.add",
  "scope.remove",
  "history.hidden",
  "history.decide",
] as const satisfies Method[];
export type ScreenMethod = (typeof SCREEN_METHODS)[number];

/** From a content script. */
export type PageRequests = {
  isRecorded(body: { url: string }): boolean;
  report(body: Report): void;
  /** False if it should be offered again. */
  text(body: PageText & { url: string }): boolean;
  loadReadability(body: { url: string }): void;
  rank(body: Search & { revisit: boolean }): Plan | undefined;
};

/** From the frames that a result page holds. */
export type FrameRequests = {
  card(body: { handle: string }): Card | undefined;
  follow(body: { handle: string }): void;
  restore(body: { handle: string }): void;
};

/** From the extension's own screens. */
export type ScreenRequests = {
  state(body: { url?: string; tab?: number }): State;
  consent(body: null): void;
  setPaused(body: { paused: boolean }): void;
  setBlocked(body: { site: string; blocked: boolean }): void;
  agent(body: { method: ScreenMethod; params: Params<ScreenMethod> }): Result<ScreenMethod>;
};

/** From the background to a content script. */
export type Notice = "policy" | "restore";

export type Requests = Record<string, (body: never) => unknown>;
export type Reply = { value: unknown } | { error: string };

type Send = (request: { type: PropertyKey; body: unknown }) => Promise<Reply>;

export function client<R extends Requests>(send: Send = (request) => chrome.runtime.sendMessage(request)) {
  return async <K extends keyof R>(type: K, body: Parameters<R[K]>[0]): Promise<ReturnType<R[K]>> => {
    const reply = await send({ type, body });
    if ("error" in reply) throw new Error(reply.error);
    return reply.value as ReturnType<R[K]>;
  };
}

/** A client for one request, whose channel is opened now so that the request need not wait for that. */
export function readyClient<R extends Requests>(signal: AbortSignal) {
  const port = chrome.runtime.connect();
  signal.addEventListener("abort", () => port.disconnect());
  const reply = new Promise<Reply>((resolve) => {
    port.onMessage.addListener(resolve);
    port.onDisconnect.addListener(() =>
      resolve({ error: chrome.runtime.lastError?.message ?? "Disconnected." }),
    );
  });
  return client<R>((request) => {
    port.postMessage(request);
    return reply;
  });
}
