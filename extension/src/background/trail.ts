// Turns one tab's navigations and reports into visits and their click chains. No browser API is used here.
//
// The browser reports a new document and the page reports everything else, by different routes and in no
// fixed order. So a report finds its visit by the page's address, and waits if it is early.
import { engineAt, pageKey, redirectTarget } from "../engines/rules";
import type { ActivityEvent, ShownResult, VisitEvent } from "../shared/api";
import type { Bar, Report, Search, Signal, TextFate } from "../shared/messages";
import { storableUrl, webUrl } from "../shared/urls";
import { plainEvent } from "./signals";

/** As far back as browsers' own tab histories go. */
const MAX_STOPS = 50;
const MAX_EARLY_REPORTS = 8;
const MAX_REQUESTED = 21;
/** A new tab or a route this soon after a submission is taken to be its outcome. */
const FORM_OUTCOME_MS = 2000;
const TYPED = ["typed", "generated", "keyword", "keyword_generated"];

/** A visit that the tab may come back to. */
export interface Stop {
  visit: string;
  time: number;
  key: string;
  url: string;
  query?: string;
  barred?: Bar;
  /** The page has changed its query, and may now show something other than `url`. */
  drifted?: boolean;
  text?: TextFate;
  /** Of the text that was last queued. */
  digest?: string;
}

/** How the tab got to a page. */
type Origin = Pick<VisitEvent, "how" | "from" | "via">;

/** A page that was open already, or has come back from before the trail began. A form may have led to it. */
const UNEXPLAINED: Origin = { how: "other" };

/** Plain data, so that it can be stored. */
export interface TrailState {
  /** Most recently shown last. */
  stops: Stop[];
  /** Whether the tab shows the last stop, rather than something that is not recorded. */
  showing: boolean;
  /** The addresses asked for since the last page. Firefox lists each server redirect; Chromium does not. */
  requested: string[];
  /** When the page last submitted a form. */
  submitted?: number;
  /** What the page said about the navigation that it began. */
  departure?: { url: string; byUser: boolean; byForm: boolean };
  /** The origin of the next page: set in a new tab, and while passing through an engine's redirect. */
  inherited?: Origin;
  early: Report[];
}

export interface Commit {
  url: string;
  time: number;
  transition: string;
  qualifiers: string[];
}

export interface Surroundings {
  records(url: string): boolean;
  emit(event: ActivityEvent): void;
  /** The results in the order that the user sees. */
  shown(search: Search, ranked: boolean): ShownResult[];
}

export const emptyTrail = (): TrailState => ({ stops: [], showing: false, requested: [], early: [] });

export const currentStop = (state: TrailState) => (state.showing ? state.stops.at(-1) : undefined);

/** The visit that a page at this address speaks for; none while a new visit to it is on its way. */
export function stopAt(state: TrailState, address: string): Stop | undefined {
  const key = pageKey(address);
  const stop = state.stops.findLast((other) => other.key === key);
  return stop !== currentStop(state) && pageKey(state.requested.at(-1) ?? "") === key ? undefined : stop;
}

/** Whether a parameter has taken another value, as `?v=1` may become `?v=2`. */
function changesParameter(from: string, to: string): boolean {
  const now = new URL(to).searchParams;
  return [...new URL(from).searchParams].some(([name]) => {
    return now.has(name) && now.get(name) !== new URL(from).searchParams.get(name);
  });
}

const justSubmitted = ({ submitted }: TrailState, time: number) =>
  submitted !== undefined && time - submitted < FORM_OUTCOME_MS;

/** Where a form's outcome sends the tab by itself is its outcome too. An engine's query is no secret. */
function inheritBar(from?: Stop, to?: Stop): void {
  if (to && from?.barred === "form" && !engineAt(from.url)) to.barred = "form";
}

export class Trail {
  constructor(
    private readonly state: TrailState,
    private readonly around: Surroundings,
  ) {}

  /** The page in another tab opened this one. */
  opened(opener: TrailState, url: string, time: number): void {
    const how = justSubmitted(opener, time) ? "form" : "new_tab";
    this.state.inherited = { how, from: currentStop(opener)?.visit, via: this.#recordable(url) };
  }

  requested(url: string): void {
    this.state.requested = [...this.state.requested, this.#recordable(url) ?? ""].slice(-MAX_REQUESTED);
  }

  committed(commit: Commit): void {
    // A new tab may show about:blank on the way to its first page.
    if (commit.url === "about:blank" && !this.state.showing) return;
    const { url, time, transition, qualifiers } = commit;
    const back = transition === "reload" || qualifiers.includes("forward_back");
    const origin: Origin = back ? UNEXPLAINED : this.#originOf(commit);
    const { early } = this.state;
    Object.assign(this.state, {
      requested: [],
      submitted: undefined,
      departure: undefined,
      inherited: undefined,
      early: [],
    });

    if (redirectTarget(url)) {
      this.#leave(time);
      this.state.inherited = { ...origin, via: this.#recordable(url) };
      return;
    }
    const key = pageKey(url);
    // A form that is posted gives a new page at the same address.
    const same = origin.how !== "form" && currentStop(this.state)?.key === key;
    const next = this.#arrive(url, time, origin, back || same ? this.#find(key) : undefined);
    const source = this.state.stops.find(({ visit }) => visit === origin.from);
    if (origin.how === "redirect") inheritBar(source, next);
    for (const report of early) if (pageKey(report.url) === key) this.reported(report);
  }

  reported(report: Report): void {
    const { url, signals } = report;
    const key = pageKey(url);
    const present = signals.find(({ type }) => type === "present");
    if (present && currentStop(this.state)?.key !== key) {
      this.#arrive(url, present.time, UNEXPLAINED, this.#find(key));
    }
    const { early } = this.state;
    let stop = stopAt(this.state, url);
    if (!this.around.records(url)) return;
    if (!stop) {
      this.state.early = [...early, report].slice(-MAX_EARLY_REPORTS);
      return;
    }
    for (const signal of signals) {
      if (signal.type === "submit") this.state.submitted = signal.time;
      if (signal.type === "depart") {
        this.departing(signal.to, signal.byUser, signal.byForm);
      } else if (signal.type === "route") {
        this.#routed(stop, url, signal);
      } else if (stop.barred === "deleted" || (signal.type === "title" && stop.drifted)) {
        // It would be filed under a visit that it does not belong to.
      } else if (signal.type === "search") {
        stop = this.#searched(stop, url, signal);
      } else if (signal.type !== "present") {
        this.around.emit(plainEvent(signal, stop.visit));
      }
    }
  }

  departing(to: string, byUser: boolean, byForm: boolean): void {
    this.state.departure = { url: this.#recordable(to) ?? "", byUser, byForm };
  }

  bookmarked(url: string, time: number): void {
    const stop = currentStop(this.state);
    if (stop?.key === pageKey(url)) this.#note(stop, "bookmark", time);
  }

  /** What was kept stays kept, whatever the page shows later. */
  noteText(visit: string, text: TextFate): void {
    const stop = this.state.stops.find((other) => other.visit === visit);
    const known = stop?.text?.fate;
    if (stop && known !== "kept" && !(known === "unreadable" && text.fate === "queued")) stop.text = text;
  }

  /** Those visits are being forgotten. Showing one of their pages again begins a new visit. */
  deleted(matches: (stop: Stop) => boolean): void {
    for (const stop of this.state.stops) if (matches(stop)) stop.barred = "deleted";
  }

  closed(time: number): void {
    this.#leave(time);
  }

  #originOf({ transition, qualifiers }: Commit): Origin {
    const { inherited, requested, departure } = this.state;
    // What the page said is about this navigation only if the browser then asked for that address.
    const told = departure && requested.includes(departure.url) ? departure : undefined;
    const via = (told?.url ?? requested.at(-1)) || undefined;
    if (TYPED.includes(transition) || qualifiers.includes("from_address_bar")) return { how: "typed" };
    const from = currentStop(this.state)?.visit;
    if (transition === "form_submit" || told?.byForm)
      return { how: "form", from: inherited?.from ?? from, via };
    if (inherited) return inherited;
    if (transition !== "link") return { how: "other" };
    // Firefox does not flag a redirect by script, and Chromium flags scripts that act on a click too.
    const byUser = told?.byUser ?? !qualifiers.includes("client_redirect");
    return { how: byUser ? "link" : "redirect", from, via };
  }

  #routed(stop: Stop, url: string, { to, kind, byUser, time }: Signal & { type: "route" }): void {
    if (stop !== currentStop(this.state) || webUrl(to)?.origin !== webUrl(url)?.origin) return;
    const key = pageKey(to);
    const path = (address: string) => pageKey(address).replace(/\?[^#]*/g, "");
    if (kind === "replace" && !engineAt(to) && path(to) === path(url)) {
      // The page keeps its state in the query: a map's position, or what is being typed.
      stop.key = key;
      stop.drifted = key !== pageKey(stop.url) && (stop.drifted || byUser || changesParameter(stop.url, to));
    } else if (kind === "traverse") {
      this.#arrive(to, time, UNEXPLAINED, this.#find(key));
    } else {
      const how = justSubmitted(this.state, time) ? "form" : byUser ? "link" : "redirect";
      const next = this.#arrive(to, time, { how, from: stop.visit });
      if (how === "redirect" || kind === "replace") inheritBar(stop, next);
    }
  }

  #searched(stop: Stop, url: string, signal: Signal & { type: "search" }): Stop {
    const { id, time, query, results, ranked } = signal;
    const engine = engineAt(url);
    if (!engine) return stop;
    let searched = stop;
    if (stop.query !== undefined && stop.query !== query) {
      // Posted searches share one address, so going back among them shows only in the query.
      const earlier = this.state.stops.findLast((other) => other.key === stop.key && other.query === query);
      searched = this.#arrive(url, time, { how: "other" }, earlier) ?? stop;
    }
    searched.query = query;
    const shown = this.around.shown({ url, query, results }, ranked);
    const { visit } = searched;
    this.around.emit({ id, visit, time, type: "search", engine: engine.id, query, results: shown });
    return searched;
  }

  /** Shows `known` again, or else begins a visit. */
  #arrive(address: string, time: number, origin: Origin, earlier?: Stop): Stop | undefined {
    const known = earlier?.barred === "deleted" ? undefined : earlier;
    if (known !== currentStop(this.state)) this.#leave(time);
    // A form puts its values in the query of the address that it asks for.
    const form = origin.how === "form" || origin === UNEXPLAINED;
    const fields =
      form && !engineAt(address) ? [...(webUrl(origin.via ?? address)?.searchParams.keys() ?? [])] : [];
    const url = storableUrl(address, fields);
    if (!url || !this.around.records(url)) {
      this.state.showing = false;
      return undefined;
    }
    const key = pageKey(address);
    // The outcome of a form may repeat its values, and without its query an address names another page.
    const barred = origin.how === "form" ? "form" : pageKey(url) === key ? undefined : "address";
    const stop: Stop = known ?? { visit: crypto.randomUUID(), time, key, url, barred };
    this.state.stops = [...this.state.stops.filter((other) => other !== stop), stop].slice(-MAX_STOPS);
    this.state.showing = true;
    if (known) {
      this.#note(stop, "return", time);
    } else {
      const via = !form && origin.via && pageKey(origin.via) !== stop.key ? origin.via : undefined;
      this.around.emit({
        id: crypto.randomUUID(),
        visit: stop.visit,
        time,
        type: "visit",
        url,
        ...origin,
        via,
      });
    }
    return stop;
  }

  #leave(time: number): void {
    const stop = currentStop(this.state);
    if (stop) this.#note(stop, "leave", time);
    this.state.showing = false;
  }

  #note({ visit, url, barred }: Stop, type: "leave" | "return" | "bookmark", time: number): void {
    if (barred === "deleted") return;
    if (this.around.records(url)) this.around.emit({ id: crypto.randomUUID(), visit, time, type });
  }

  #find(key: string): Stop | undefined {
    return this.state.stops.findLast((stop) => stop.key === key);
  }

  /** A link's own target, if it may be kept. */
  #recordable(link: string): string | undefined {
    const url = storableUrl(redirectTarget(link) ?? link);
    return url && this.around.records(url) ? url : undefined;
  }
}
