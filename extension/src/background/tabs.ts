import type { Notice } from "../shared/messages";

export const isFirefox = () => chrome.runtime.getURL("").startsWith("moz-extension:");

async function webTabs(): Promise<number[]> {
  const tabs = await chrome.tabs.query({ url: ["http://*/*", "https://*/*"], discarded: false });
  return tabs.flatMap(({ id }) => id ?? []);
}

export async function notify(tab: number, notice: Notice): Promise<void> {
  // Some pages cannot have a content script: error pages, Firefox's PDF viewer, the browser's own store.
  await chrome.tabs.sendMessage(tab, notice, { frameId: 0 }).catch(() => {});
}

export async function notifyAll(notice: Notice): Promise<void> {
  for (const tab of await webTabs()) notify(tab, notice);
}

export async function addScript(tabId: number, file: string): Promise<void> {
  await chrome.scripting.executeScript({ target: { tabId }, files: [file], injectImmediately: true });
}

/** Starts the content script in tabs that are older than the extension. Firefox does this itself. */
export async function enterOpenTabs(): Promise<void> {
  if (isFirefox()) return;
  await Promise.allSettled((await webTabs()).map((tab) => addScript(tab, "content.js")));
}
