import assert from "node:assert/strict";
import { follow, until } from "./support/member.mjs";
import { article, pdf, prose } from "./support/pages.mjs";
import { inEachBrowser } from "./support/suite.mjs";

inEachBrowser("a page, a route and a PDF that were read are found by their words", async (_, around) => {
  const { web, desk, profile } = around;
  await (await desk.start()).consent();
  const at = (name) => `http://library.example/${name}`;
  const found = async (word) => (await profile.json("search", word)).results.map(({ url }) => url);
  async function assertFound(word, url) {
    await until(`a result for ${word}`, async () => (await found(word)).length > 0);
    assert.deepEqual(await found(word), [url]);
  }

  const button = `<button onclick="history.pushState(0, '', '/route'); view.innerHTML = '${prose("propolis")}'">On</button>`;
  const page = await desk.open(
    web.page(at("page"), article("Hives", `${button}<div id="view">${prose("honeycomb")}</div>`)),
  );
  await assertFound("honeycomb", at("page"));
  await follow(page, "button", at("route"));
  await assertFound("propolis", at("route"));
  web.pdf(at("paper.pdf"), pdf("The waggle dance"));
  await desk.openUnattended(at("paper.pdf"));
  await assertFound("waggle", at("paper.pdf"));
  assert.deepEqual(await found("honeycomb"), [at("page")]);
});
