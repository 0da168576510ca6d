import assert from "node:assert/strict";
import { until } from "./support/member.mjs";
import { article, pdf } from "./support/pages.mjs";
import { inEachBrowser } from "./support/suite.mjs";

inEachBrowser("PDFs", async (t, { web, desk }) => {
  await (await desk.start()).consent();
  // Chromium does not cache what came under a certificate that it doubts.
  const at = (name) => `http://papers.example/${name}`;

  /** The file that the browser sent for the visit to `url`, once it is whole. */
  async function sentFile(url) {
    const { visit } = await desk.event(url, "visit");
    const parts = () => desk.calls("pages.pdf").filter((part) => part.visit === visit);
    await until("the last part", () => parts().some(({ last }) => last));
    return parts()
      .map(({ data }) => atob(data))
      .join("");
  }

  await t.test("a PDF is sent whole, and is not asked for a second time", async () => {
    const file = pdf("Waggle dances", 1_000_000);
    const served = web.pdf(at("once"), file);
    const close = await desk.openUnattended(at("once"));
    assert.ok((await sentFile(at("once"))) === file);
    await desk.popupShows(/Text kept/);
    assert.deepEqual(served, ["GET"]);
    await close();
  });

  await t.test("a PDF that may not be cached is not asked for again either", async () => {
    const served = web.pdf(at("uncached"), pdf("Drone counts"), { "cache-control": "no-store" });
    const close = await desk.openUnattended(at("uncached"));
    await desk.popupShows(desk.kind === "firefox" ? /Text kept/ : /Text not kept.*kept no copy/);
    assert.deepEqual(served, ["GET"]);
    await close();
  });

  await t.test("the popup gives the agent's reason for a PDF without text", async () => {
    web.pdf(at("blank"), pdf(""));
    const close = await desk.openUnattended(at("blank"));
    await desk.popupShows(/Text not kept(?! yet).*text/s);
    assert.equal(await sentFile(at("blank")), pdf(""));
    await close();
  });

  await t.test("a PDF that answers a form, or is on a blocked site, is left alone", async () => {
    const before = desk.calls("pages.pdf").length;
    const served = web.pdf(at("statement"), pdf("Balance"));
    const form = '<form method="post" action="/statement"><button>Go</button></form>';
    const page = await desk.open(web.page(at("form"), article("Form", form)));
    // Automation may lose the page to the viewer before it hears that the click is done.
    page.click("button").catch(() => {});
    await desk.event(at("statement"), "visit");
    await desk.popupShows(/Text not kept.*A form led here/);

    const blocked = web.pdf("https://www.paypal.com/statement", pdf("Balance"));
    await desk.openUnattended("https://www.paypal.com/statement");
    await desk.popupShows(/Text not kept.*site is blocked/);
    await desk.drain();
    assert.deepEqual([served, blocked, desk.calls("pages.pdf").length], [["POST"], ["GET"], before]);
  });
});
