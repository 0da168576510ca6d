import assert from "node:assert/strict";
import { test } from "node:test";
import { Host } from "../support/host.mjs";
import { pdf } from "../support/pdf.mjs";
import { Profile } from "../support/profile.mjs";

const PAPER = "https://papers.example/zebra.pdf";

async function reader(t, title, env = {}) {
  const profile = new Profile(t);
  Object.assign(profile.env, env);
  const host = new Host(t, profile);
  const event = { id: "e", visit: "v", time: Date.now(), type: "visit", url: PAPER, title, how: "typed" };
  await host.call("events.record", { browser: "test", events: [event] });
  const send = (bytes, offset = 0, last = true) =>
    host.call("pages.pdf", { visit: "v", time: Date.now(), offset, data: bytes.toString("base64"), last });
  return { profile, send, page: async () => (await host.call("pages.get", { url: PAPER })).page };
}

test("a PDF sent in parts gives its text, and its title in place of a file name", async (t) => {
  const { send, page } = await reader(t, "zebra.pdf");
  const file = pdf("Stripes deter flies", "On stripes");
  assert.deepEqual(await send(file.subarray(0, 100), 0, false), { kept: false });
  assert.deepEqual(await send(file.subarray(100), 100), { kept: true });
  const { title, text } = await page();
  assert.deepEqual([title, text], ["On stripes", "Stripes deter flies"]);
});

test("the browser's own title for a PDF stays", async (t) => {
  const { send, page } = await reader(t, "Why zebras have stripes");
  await send(pdf("Stripes deter flies", "Microsoft Word - draft3"));
  assert.equal((await page()).title, "Why zebras have stripes");
});

test("a PDF that is not kept says why", async (t) => {
  const { profile, send } = await reader(t, "");
  const why = async (bytes = pdf("Stripes")) => (await send(bytes)).reason;
  assert.match(await why(Buffer.from("<html>")), /not a PDF/);
  assert.match(await why(pdf("Stripes").subarray(0, 60)), /damaged/);
  assert.match(await why(pdf("")), /no text/);
  await assert.rejects(send(pdf("Stripes"), 7), /offset/);
  const part = Buffer.alloc(8 << 20);
  for (let index = 0; index < 8; index++) await send(part, index * part.length, false);
  assert.match((await send(part, 8 * part.length, false)).reason, /64 MiB/);
  await profile.json("pause");
  assert.match(await why(), /paused/);
  await profile.json("resume");
  await profile.json("sites", "block", "papers.example");
  assert.match(await why(), /blocked/);
  await profile.json("forget", "--url", PAPER);
  assert.match(await why(), /forgotten/);
});

test("without Poppler the reason names its program", async (t) => {
  const { send } = await reader(t, "", { PATH: "/nonexistent" });
  assert.match((await send(pdf("Stripes"))).reason, /pdftotext/);
});
