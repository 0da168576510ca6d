// Answers the other parts of the extension. The browser, not the message, says who is asking.
import {
  type FrameRequests,
  type PageRequests,
  type Requests,
  SCREEN_METHODS,
  type ScreenRequests,
} from "../shared/messages";
import { tidy } from "../shared/text";
import { webUrl } from "../shared/urls";
import { TERMS } from "./policy";
import type { Services } from "./services";
import { checkedResults, checkedSignal } from "./signals";
import type { Command } from "./store";
import { addScript, notify } from "./tabs";

const SCREENS = ["welcome.html", "popup.html", "outbox.html", "cleared.html"];

type Handlers<R extends Requests> = {
  [K in keyof R]: (body: Parameters<R[K]>[0]) => ReturnType<R[K]> | Promise<ReturnType<R[K]>>;
};

function forPage(services: Services, tab: number): Handlers<PageRequests> {
  const { agent, policy, rankings, recorder, texts } = services;
  return {
    isRecorded({ url }) {
      // Even while paused: only an open port hears of `waymark resume`.
      if (policy.consented) agent.connect();
      return policy.records(url);
    },
    report({ url, signals }) {
      return recorder.update(tab, (trail) => trail.reported({ url, signals: signals.map(checkedSignal) }));
    },
    text: (offer) => texts.offer(tab, offer.url, offer),
    loadReadability: () => addScript(tab, "article.js"),
    rank({ url, query, results, revisit }) {
      return rankings.plan(tab, { url, query: tidy(query), results: checkedResults(results) }, revisit);
    },
  };
}

function forFrame({ rankings, recorder }: Services, tab: number): Handlers<FrameRequests> {
  return {
    card: ({ handle }) => rankings.card(tab, handle),
    // The page does not see this click, and may have spoken of an earlier one that led nowhere.
    async follow({ handle }) {
      const card = rankings.card(tab, handle);
      if (card?.kind === "added")
        await recorder.update(tab, (trail) => trail.departing(card.url, true, false));
    },
    async restore({ handle }) {
      if (rankings.card(tab, handle)) await notify(tab, "restore");
    },
  };
}

function forScreen({ store, agent, policy, courier, texts, publish }: Services): Handlers<ScreenRequests> {
  async function change(command: Command) {
    const stored = courier.send([command]);
    publish();
    await stored;
    courier.hurry();
  }
  return {
    state: ({ url = "", tab }) => ({
      consented: policy.consented,
      paused: policy.settings.paused,
      queued: store.length,
      queueFull: store.full,
      problem: courier.problem,
      site: policy.site(url),
      text: tab !== undefined && webUrl(url) ? texts.fateAt(tab, url) : undefined,
    }),
    async consent() {
      await store.remember({ browser: store.facts.browser ?? crypto.randomUUID(), terms: TERMS });
      agent.connect();
      publish();
    },
    setPaused: ({ paused }) => change({ method: paused ? "pause" : "resume", params: { time: Date.now() } }),
    setBlocked: ({ site, blocked }) =>
      change({ method: blocked ? "sites.block" : "sites.unblock", params: { site } }),
    agent({ method, params }) {
      if (!SCREEN_METHODS.includes(method))
        throw new Error("That method is not open to the extension's pages.");
      agent.skipBackoff();
      return agent.call(method, params);
    },
  };
}

export interface Request {
  type: string;
  body: { url?: string } | null;
}

function handlersFor(services: Services, sender: chrome.runtime.MessageSender, { body }: Request): Requests {
  const { url = "" } = sender;
  const tab = sender.tab?.id;
  const is = (file: string) => url.split(/[?#]/)[0] === chrome.runtime.getURL(file);
  if (SCREENS.some(is)) return forScreen(services);
  if (tab === undefined) return {};
  if (is("frame.html")) return forFrame(services, tab);
  // A page speaks for its own origin alone.
  const origin = webUrl(url)?.origin;
  return origin && origin === webUrl(body?.url ?? "")?.origin ? forPage(services, tab) : {};
}

export async function answer(services: Services, sender: chrome.runtime.MessageSender, request: Request) {
  const handlers = handlersFor(services, sender, request);
  if (!Object.hasOwn(handlers, request.type)) throw new Error("That request is not open to this sender.");
  return handlers[request.type]?.(request.body as never);
}
