import type { Notice } from "../shared/messages";

async function webTabs(): Promise<number[]> {
  const tabs = await chrome.tabs.query({ url: ["http://*/*", "https://*/*"], discarded: false });
  return tabs.flatMap(({ id }) => id ?? []);
}

export async function notify(tab: number, notice: Notice): Promise<void> {
  // Some pages cannot have a content script: error pages, PDFs, the browser's own store.
  await chrome.tabs.sendMessage(tab, notice, { frameId: 0 }).catch(() => {});
}

export async function notifyAll(notice: Notice): Promise<void> {
  for (const tab of await webTabs()) notify(tab, notice);
}

/** Starts the content script in tabs that are older than the extension. Firefox does this itself. */
export async function enterOpenTabs(): Promise<void> {
  if (!chrome.runtime.getManifest().permissions?.includes("scripting")) return;
  const enter = (tabId: number) =>
    chrome.scripting.executeScript({ target: { tabId }, files: ["content.js"] });
  await Promise.allSettled((await webTabs()).map(enter));
}
