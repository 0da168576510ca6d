// Takes the text or the PDF that a page offers, queues it for the page's visit, and notes what became of it.
import { engineAt } from "../engines/rules";
import { PAGE_REASONS, type PageText, type TextFate } from "../shared/messages";
import { MAX_PDF_BYTES } from "../shared/pdf";
import type { Courier } from "./courier";
import type { Policy } from "./policy";
import type { Recorder } from "./recorder";
import type { TextParcel } from "./store";
import type { Stop } from "./trail";

/** The agent keeps no more. */
const MAX_TEXT_BYTES = 2 << 20;
const MAX_PDF_BASE64 = Math.ceil(MAX_PDF_BYTES / 3) * 4;

async function digestOf(body: Blob): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", await body.arrayBuffer());
  return new Uint32Array(digest, 0, 3).join();
}

export class Texts {
  /** By tab: a PDF that had arrived before the browser told of its visit. */
  #early = new Map<number, { url: string; offer: PageText }>();

  constructor(
    private readonly policy: Policy,
    private readonly recorder: Recorder,
    private readonly courier: Courier,
  ) {
    courier.onPdf = ({ tab, visit }, { kept, reason }) =>
      this.#note(tab, visit, kept ? { fate: "kept" } : { fate: "unreadable", detail: reason });
  }

  /** False if the tab is not known to have visited `url`. */
  async offer(tab: number, url: string, offer: PageText): Promise<boolean> {
    if (!this.policy.records(url) || engineAt(url)) return true;
    const stop = this.recorder.stopAt(tab, url);
    if (!stop) return false;
    if (stop.barred || stop.drifted) return true;
    if ("withheld" in offer) {
      const fate = PAGE_REASONS.find((reason) => reason === offer.withheld);
      if (fate) await this.#note(tab, stop.visit, { fate });
    } else if ("text" in offer) {
      if (offer.rough && stop.digest) return true;
      await this.#queue(tab, stop, "text", new Blob([String(offer.text)]).slice(0, MAX_TEXT_BYTES));
    } else if (offer.pdf.length <= MAX_PDF_BASE64) {
      await this.#queue(tab, stop, "pdf", new Blob([String(offer.pdf)]));
    }
    return true;
  }

  /** For a file that passed on its way to the tab, which may not show it yet. */
  async passed(tab: number, url: string, offer: PageText): Promise<void> {
    if (this.recorder.shows(tab, url)) await this.offer(tab, url, offer);
    else this.#early.set(tab, { url, offer });
  }

  /** The tab has shown its next page, or has closed. */
  async movedOn(tab: number): Promise<void> {
    const early = this.#early.get(tab);
    this.#early.delete(tab);
    if (early && this.recorder.shows(tab, early.url)) await this.offer(tab, early.url, early.offer);
  }

  fateAt(tab: number, url: string): TextFate {
    const stop = this.recorder.shows(tab, url) ? this.recorder.stopAt(tab, url) : undefined;
    if (stop?.barred === "deleted") return { fate: "deleted" };
    if (stop?.text?.fate === "kept") return stop.text;
    if (this.policy.site(url)?.blocked) return { fate: "blocked" };
    if (this.policy.settings.paused) return { fate: "paused" };
    if (engineAt(url)) return { fate: "results" };
    if (!stop) return { fate: "unrecorded" };
    if (stop.drifted) return { fate: "address" };
    return stop.barred ? { fate: stop.barred } : (stop.text ?? { fate: "unread" });
  }

  #queue(tab: number, stop: Stop, parcel: TextParcel["parcel"], body: Blob): Promise<void> {
    const { visit, url, time: visited } = stop;
    const item = {
      parcel,
      id: crypto.randomUUID(),
      visit,
      time: Date.now(),
      tab,
      url,
      visited,
      bytes: body.size,
    };
    // In turn, so that it follows its visit, and a deletion that comes later finds it in the queue.
    return this.recorder
      .inTurn(async () => {
        const digest = await digestOf(body);
        if (digest === stop.digest || stop.barred === "deleted") return undefined;
        if (!(await this.courier.sendText(item, body))) return "full";
        stop.digest = digest;
        return parcel === "pdf" ? "queued" : "kept";
      })
      .then((fate) => fate && this.#note(tab, visit, { fate }));
  }

  #note(tab: number, visit: string, text: TextFate): Promise<void> {
    return this.recorder.update(tab, (trail) => trail.noteText(visit, text));
  }
}
