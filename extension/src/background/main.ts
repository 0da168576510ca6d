// The browser wakes the background only for listeners that were added in its first turn, so all of them
// are added here, and each waits for the services. They resume in the order in which they were called.
import type { Reply } from "../shared/messages";
import { messageOf } from "../shared/text";
import { copyPdf, isShownPdf } from "./passing-pdfs";
import { answer, type Request } from "./requests";
import { startServices } from "./services";
import { enterOpenTabs, isFirefox } from "./tabs";

const services = startServices();

chrome.runtime.onInstalled.addListener(async ({ reason }) => {
  if (reason !== "install" && reason !== "update") return;
  const { policy } = await services;
  if (!policy.consented) await chrome.tabs.create({ url: "welcome.html" });
  await enterOpenTabs();
});

// Being woken is enough: starting the services delivers what the last run left in the queue.
chrome.runtime.onStartup.addListener(() => {});

async function replyTo(request: Request, sender: chrome.runtime.MessageSender = {}): Promise<Reply> {
  try {
    return { value: await answer(await services, sender, request) };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

chrome.runtime.onMessage.addListener((request: Request, sender, send: (reply: Reply) => void) => {
  replyTo(request, sender).then(send);
  return true;
});

chrome.runtime.onConnect.addListener((port) => {
  let open = true;
  port.onDisconnect.addListener(() => {
    void chrome.runtime.lastError; // Chromium logs an error that nobody reads, and a page going away is none.
    open = false;
  });
  port.onMessage.addListener(async (request: Request) => {
    const reply = await replyTo(request, port.sender);
    if (open) port.postMessage(reply);
  });
});

chrome.webNavigation.onCreatedNavigationTarget.addListener(async ({ tabId, sourceTabId, url, timeStamp }) => {
  await (await services).recorder.opened(tabId, sourceTabId, url, timeStamp);
});

chrome.webNavigation.onBeforeNavigate.addListener(async ({ tabId, frameId, url }) => {
  if (frameId === 0) await (await services).recorder.update(tabId, (trail) => trail.requested(url));
});

chrome.webNavigation.onCommitted.addListener(async (details) => {
  const { tabId, frameId, url, transitionType: transition, transitionQualifiers: qualifiers } = details;
  if (frameId !== 0) return;
  const commit = { url, time: Math.round(details.timeStamp), transition, qualifiers };
  const { recorder, texts } = await services;
  await Promise.all([recorder.update(tabId, (trail) => trail.committed(commit)), texts.movedOn(tabId)]);
});

chrome.tabs.onRemoved.addListener(async (tab) => {
  const { recorder, texts } = await services;
  await Promise.all([recorder.closed(tab, Date.now()), texts.movedOn(tab)]);
});

chrome.bookmarks.onCreated.addListener(async (_, { url }) => {
  if (url) await (await services).recorder.updateAll((trail) => trail.bookmarked(url, Date.now()));
});

chrome.history.onVisited.addListener(async (item) => {
  await (await services).deletions.visited(item);
});

chrome.history.onVisitRemoved.addListener(async ({ allHistory, urls = [] }) => {
  const time = Date.now();
  const { deletions } = await services;
  await (allHistory ? deletions.cleared(time) : deletions.removed(urls, time));
});

if (isFirefox()) {
  // Only a PDF waits for the services. Firefox holds the response until the promise settles.
  const watch = async (response: chrome.webRequest.OnHeadersReceivedDetails) => {
    const { tabId, url } = response;
    const { policy, texts } = await services;
    if (policy.records(url)) copyPdf(response).then((offer) => texts.passed(tabId, url, offer));
  };
  chrome.webRequest.onHeadersReceived.addListener(
    (response) => (isShownPdf(response) ? watch(response) : undefined) as undefined,
    { urls: ["http://*/*", "https://*/*"], types: ["main_frame"] },
    ["blocking", "responseHeaders"],
  );
}
