// The page's line to the background. The background alone decides what is recorded; the page asks it only
// so as not to gather what would be thrown away, and to know when to begin again.
import { client, type Observation, type PageRequests, type Report } from "../shared/messages";

const RETRY_DELAYS_MS = [100, 1000, 5000];

const ask = client<PageRequests>();

/** `crypto.randomUUID` is missing on http pages. */
const randomId = () => [...crypto.getRandomValues(new Uint32Array(4))].map((n) => n.toString(36)).join("-");

/** Sends again if the background died before it had stored the report. */
async function deliver(report: Report, attempt = 0): Promise<void> {
  try {
    await ask("report", report);
  } catch {
    const delay = RETRY_DELAYS_MS[attempt];
    if (delay !== undefined) setTimeout(() => deliver(report, attempt + 1), delay);
  }
}

export class Reporter {
  /** The address that reports are about. It lags behind `location` until a route has been reported. */
  url = location.href;
  /** Called when recording begins on a page that is already open. */
  readonly onResume: (() => void)[] = [];

  #recording: boolean;
  /** The background's last answer. */
  #allowed?: boolean;
  /** This address was opened while it could not be recorded, so it never is. */
  #hushed = false;

  /** For a page that was loaded before the script, the background has seen no navigation. */
  constructor(private readonly late: boolean) {
    this.#recording = !late;
  }

  get recording(): boolean {
    return this.#recording;
  }

  get hushed(): boolean {
    return this.#hushed;
  }

  /** Asks whether this page is recorded. A hidden page waits: being open is not being visited. */
  async refresh(): Promise<void> {
    const recorded = await ask("isRecorded", { url: this.url }).catch(() => this.#recording);
    if (this.#allowed === undefined && !this.late) this.#hushed = !recorded;
    this.#allowed = recorded;
    if (!recorded || this.#hushed) {
      this.#recording = false;
    } else if (!this.#recording && !document.hidden) {
      this.#recording = true;
      this.send({ type: "present" });
      for (const resume of this.onResume) resume();
    }
  }

  /** The document has gone on to another page of its own. */
  moved(): void {
    if (this.#recording) return;
    this.#hushed = this.#allowed === false;
    this.refresh();
  }

  send(...observations: Observation[]): void {
    if (!this.#recording || observations.length === 0) return;
    const time = Date.now();
    deliver({ url: this.url, signals: observations.map((seen) => ({ ...seen, id: randomId(), time })) });
  }
}
