// Runs in the top frame of every web page, before the page's own scripts.
import { readQuery } from "../engines/read";
import { engineAt, pageKey } from "../engines/rules";
import type { Notice } from "../shared/messages";
import { Activity } from "./activity";
import { offerCachedPdf } from "./cached-pdf";
import { listen } from "./listen";
import { PageText } from "./page-text";
import { Reporter } from "./reporter";
import { type Arrival, ResultPage } from "./result-page";

declare global {
  /** In the content script's own world, which the page cannot see. */
  var waymarkStarted: boolean | undefined;
  var navigation: Navigation & { activation: NavigationActivation | null };
  interface NavigateEvent {
    sourceElement: Element | null;
  }
  interface Document {
    prerendering?: boolean;
  }
}

const arrivalBy = (kind?: NavigationType | null): Arrival =>
  kind === "traverse" || kind === "reload" ? "revisit" : "fresh";

function start(late: boolean): void {
  const reporter = new Reporter(late);
  const activity = new Activity(reporter);
  const isPdf = document.contentType === "application/pdf";
  const text = isPdf ? undefined : new PageText(reporter, () => activity.contentShown());
  let resultPage: ResultPage | undefined;

  function watchResults(arrival: Arrival, inDocument = false): void {
    resultPage?.stop();
    const engine = engineAt(location.href);
    // Coming back from another view of one search, the results on screen are the right ones.
    const sameSearch = arrival === "revisit" && engine && resultPage?.query === readQuery(document, engine);
    const stale = sameSearch ? [] : resultPage?.results;
    resultPage = engine && new ResultPage(engine, reporter, arrival, inDocument, stale);
  }

  listen<NavigateEvent>(navigation, ["navigate"], ({ destination, userInitiated, sourceElement }) => {
    if (destination.sameDocument) {
      if (pageKey(destination.url) !== pageKey(reporter.url)) text?.leaving(activity.justPressed);
      return;
    }
    const byUser = userInitiated || activity.justPressed;
    const byForm = sourceElement?.matches("form, button, input") ?? false;
    activity.flush({ type: "depart", to: destination.url, byUser, byForm });
  });

  listen<NavigationCurrentEntryChangeEvent>(
    navigation,
    ["currententrychange"],
    ({ navigationType: kind }) => {
      const to = location.href;
      const moved = kind && pageKey(to) !== pageKey(reporter.url);
      if (moved) activity.flush({ type: "route", to, kind, byUser: activity.justPressed });
      reporter.url = to;
      if (!moved) return;
      reporter.moved();
      const renamed = kind === "replace" && !activity.justPressed;
      activity.moved(renamed);
      text?.moved(renamed);
      // A search that the page's script made by itself would be a probe of the pool.
      watchResults(kind === "traverse" || activity.justPressed ? arrivalBy(kind) : "already open", true);
    },
  );

  chrome.runtime.onMessage.addListener((notice: Notice) => {
    if (notice === "restore") resultPage?.restore();
    else reporter.refresh();
  });
  // A page that was hidden, frozen or in the back-forward cache may have missed a notice.
  listen(document, ["visibilitychange"], () => document.hidden || reporter.refresh());
  reporter.onResume.push(() => resultPage?.report());
  if (isPdf) {
    reporter.onResume.push(() => offerCachedPdf(reporter));
    offerCachedPdf(reporter);
  }

  reporter.refresh();
  watchResults(late ? "already open" : arrivalBy(navigation.activation?.navigationType));
}

// A tab that is loading while the extension is installed gets the script twice.
if (!globalThis.waymarkStarted) {
  globalThis.waymarkStarted = true;
  // A prerendered page is not a visit until it is shown.
  if (document.prerendering) listen(document, ["prerenderingchange"], () => start(false));
  else start(document.readyState !== "loading");
}
