// JSON-RPC with the agent, over one native-messaging port.
//
// The port opens on demand and stays open, which also keeps the background alive. Nothing here reconnects
// by itself: after `waymark stop` the agent stays stopped until there is something to ask it.
import type { Method, Params, Result, Settings } from "../shared/api";

const FIRST_DELAY_MS = 250;
const LONGEST_DELAY_MS = 60_000;

/** How long to wait after that many failures in a row. */
export function backoff(failures: number): number {
  return Math.min(FIRST_DELAY_MS * 2 ** (failures - 1), LONGEST_DELAY_MS);
}

/** The agent answered, and said no. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly code: number,
  ) {
    super(message);
  }
}

interface Incoming {
  id?: number | null;
  result?: unknown;
  error?: { code: number; message: string };
  method?: string;
  params?: unknown;
}

interface Call {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** Firefox reports why a port closed on the port, and Chromium in `lastError`. */
export type NativePort = chrome.runtime.Port & { error?: { message: string } };

export class Agent {
  /** Called with the settings on each new connection, and after each change. */
  onSettings: (settings: Settings) => void = () => {};

  #port?: NativePort;
  #calls = new Map<number, Call>();
  #lastId = 0;
  #failures = 0;
  #retryAt = 0;
  #problem = "";

  constructor(private readonly open: () => NativePort) {}

  /** Opens the port, unless it is open or failed too recently. */
  connect(): void {
    if (this.#port || Date.now() < this.#retryAt) return;
    const port = this.open();
    this.#port = port;
    port.onMessage.addListener((message: Incoming) => {
      if (this.#port === port) this.#receive(message);
    });
    port.onDisconnect.addListener(() => {
      const reason = port.error?.message ?? chrome.runtime.lastError?.message;
      if (this.#port === port) this.#close(reason ?? "The agent stopped.");
    });
    this.call("settings", { watch: true }).then(
      (settings) => this.onSettings(settings),
      () => {}, // The next connection asks again.
    );
  }

  /** Lets the next call connect at once: the user is waiting, and may just have mended the fault. */
  skipBackoff(): void {
    this.#retryAt = 0;
  }

  call<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    return new Promise((resolve, reject) => {
      this.connect();
      if (!this.#port) throw new Error(this.#problem);
      const id = ++this.#lastId;
      this.#port.postMessage({ jsonrpc: "2.0", id, method, params });
      this.#calls.set(id, { resolve, reject });
    });
  }

  #receive({ id, result, error, method, params }: Incoming): void {
    if (method === "settings.changed") {
      this.onSettings(params as Settings);
    } else if (typeof id === "number") {
      this.#failures = 0;
      const call = this.#calls.get(id);
      this.#calls.delete(id);
      if (error) call?.reject(new Refusal(error.message, error.code));
      else call?.resolve(result);
    } else if (error) {
      // An error without an id may answer any call, so none of them can be waited for.
      this.#port?.disconnect();
      this.#close(error.message);
    }
  }

  #close(problem: string): void {
    this.#port = undefined;
    this.#problem = problem;
    this.#retryAt = Date.now() + backoff(++this.#failures);
    for (const call of this.#calls.values()) call.reject(new Error(problem));
    this.#calls.clear();
  }
}
