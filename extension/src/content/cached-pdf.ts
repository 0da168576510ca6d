// Chromium runs the content script in the page that holds its PDF viewer, from where the browser's cache
// gives the file. No request is made, so no form is posted twice and no one-time link is used again.
import { client, type PageRequests, type PageText } from "../shared/messages";
import { base64Of, MAX_PDF_BYTES } from "../shared/pdf";
import type { Reporter } from "./reporter";

/** Nothing tells when the viewer has the whole file, and until then the cache may not give it. */
const LOOKS_AFTER_MS = [500, 1500, 3000, 10_000, 45_000];

const ask = client<PageRequests>();

async function fromCache(): Promise<PageText> {
  try {
    const response = await fetch(location.href, { cache: "only-if-cached", mode: "same-origin" });
    if (!response.ok) return { withheld: "uncached" };
    if (Number(response.headers.get("content-length")) > MAX_PDF_BYTES) return { withheld: "large" };
    const file = await response.blob();
    return file.size > MAX_PDF_BYTES ? { withheld: "large" } : { pdf: await base64Of(file) };
  } catch {
    return { withheld: "uncached" };
  }
}

export async function offerCachedPdf(reporter: Reporter): Promise<void> {
  for (const delay of LOOKS_AFTER_MS) {
    await new Promise((resolve) => setTimeout(resolve, delay));
    if (!reporter.recording) return;
    const offer = await fromCache();
    const taken = await ask("text", { url: reporter.url, ...offer }).catch(() => false);
    if (taken && !("withheld" in offer && offer.withheld === "uncached")) return;
  }
}
