// The popup's answer to "was this page's text kept, and if not, why?"
import type { TextFate } from "../shared/messages";

const KEPT = "Text kept";
const NOT_YET = "Text not kept yet";
const NOT_KEPT = "Text not kept";

const WORDS: Record<TextFate["fate"], [string, string]> = {
  kept: [KEPT, "You can find this page by its words"],
  unread: [NOT_YET, "The page has not been read so far"],
  queued: [NOT_YET, "The PDF is waiting for the agent"],
  lingering: [NOT_KEPT, "It may include text from the page before, which was not to be kept"],
  unchanged: [NOT_YET, "It is still that of the page before"],
  blocked: [NOT_KEPT, "This site is blocked"],
  paused: [NOT_KEPT, "Waymark is paused"],
  unrecorded: [NOT_KEPT, "The page was opened while it could not be recorded. Reload it to keep its text"],
  results: [NOT_KEPT, "Of a result page, only the query and the results are recorded"],
  password: [NOT_KEPT, "The page asks for a password"],
  editor: [NOT_KEPT, "The whole page can be edited"],
  typed: [NOT_KEPT, "You typed here, and the page may repeat it"],
  form: [NOT_KEPT, "A form led here, and the page may repeat what you entered"],
  address: [NOT_KEPT, "The address has a query that was not recorded, as it may hold what you entered"],
  empty: [NOT_KEPT, "The page shows no text that may be read"],
  deleted: [NOT_KEPT, "The visit was deleted from the browser’s history"],
  full: [NOT_KEPT, "Too much is already waiting for the agent"],
  large: [NOT_KEPT, "The PDF is larger than 32 MiB"],
  uncached: [NOT_KEPT, "The browser kept no copy of this PDF, and Waymark does not download it again"],
  incomplete: [NOT_KEPT, "The PDF did not arrive whole"],
  unreadable: [NOT_KEPT, "The agent could not read this PDF"],
};

export function PageTextNote({ text: { fate, detail } }: { text: TextFate }) {
  const [outcome, reason] = WORDS[fate];
  return (
    <section class="panel" id="text" aria-live="polite">
      <h2>{outcome}</h2>
      <p class="quiet">{detail ? detail.charAt(0).toUpperCase() + detail.slice(1) : reason}</p>
    </section>
  );
}
