// Firefox runs no content script in its PDF viewer, but lets an extension watch a response on its way
// there. So the file is copied as it passes, and no request is made.
import type { PageText } from "../shared/messages";
import { base64Of, MAX_PDF_BYTES } from "../shared/pdf";

interface StreamFilter {
  ondata(event: { data: ArrayBuffer }): void;
  onstop(): void;
  onerror(): void;
  write(data: ArrayBuffer): void;
  disconnect(): void;
}

type Response = chrome.webRequest.OnHeadersReceivedDetails;

export function isShownPdf({ statusCode, responseHeaders = [], url }: Response): boolean {
  const header = (wanted: string) =>
    responseHeaders.find(({ name }) => name.toLowerCase() === wanted)?.value?.toLowerCase() ?? "";
  const type = header("content-type");
  const pdf =
    type.startsWith("application/pdf") ||
    (type.includes("/octet-stream") && /\.pdf$/i.test(new URL(url).pathname));
  return statusCode === 200 && pdf && !header("content-disposition").startsWith("attachment");
}

/** Must be called before the listener for the response's headers has answered. */
export function copyPdf({ requestId, method }: Response): Promise<PageText> {
  if (method !== "GET") return Promise.resolve({ withheld: "form" });
  const { filterResponseData } = chrome.webRequest as unknown as {
    filterResponseData(id: string): StreamFilter;
  };
  const filter = filterResponseData(requestId);
  const parts: ArrayBuffer[] = [];
  let size = 0;
  return new Promise((resolve) => {
    filter.ondata = ({ data }) => {
      filter.write(data);
      parts.push(data);
      size += data.byteLength;
      if (size <= MAX_PDF_BYTES) return;
      filter.disconnect();
      resolve({ withheld: "large" });
    };
    filter.onstop = () => {
      filter.disconnect();
      resolve(base64Of(new Blob(parts)).then((pdf) => ({ pdf })));
    };
    filter.onerror = () => resolve({ withheld: "incomplete" });
  });
}
