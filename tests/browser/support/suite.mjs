import { test } from "node:test";
import { Profile } from "../../support/profile.mjs";
import { BROWSERS } from "./browser.mjs";
import { Desk } from "./member.mjs";
import { startWeb } from "./web.mjs";

/** A web, with profiles and browsers on demand. All of it ends with the test. */
export async function setting(t, hosts) {
  const web = await startWeb(hosts);
  const profiles = [];
  const desks = [];
  t.after(async () => {
    for (const desk of desks) await desk.close();
    for (const profile of profiles) await profile.remove();
    web.close();
  });
  const keep = (list, item) => list[list.push(item) - 1];
  const newProfile = () => keep(profiles, new Profile());
  return {
    web,
    newProfile,
    newDesk: (kind, profile = newProfile()) => keep(desks, new Desk(kind, profile, web)),
  };
}

/** One test for each browser. Its subtests share the browser, because starting one takes seconds. */
export function inEachBrowser(name, body) {
  for (const kind of BROWSERS) {
    test(`${kind}: ${name}`, async (t) => {
      const around = await setting(t);
      const desk = around.newDesk(kind);
      await body(t, { ...around, desk, profile: desk.profile });
    });
  }
}

export async function formPool(founder, founderName, joiner, joinerName) {
  await founder.json("pool", "create", "team", "--me", founderName, "--listen", "127.0.0.1:0");
  const { invite } = await founder.json("pool", "invite", "team");
  await joiner.json("pool", "join", invite, "--me", joinerName, "--yes");
}

/** Gives a profile a past in which each `query` ended at its `page`, after a long read. */
export function importPast(profile, searches) {
  const logged = searches.map(({ query, page }, at) => {
    const time = new Date(Date.now() - (at + 1) * 3_600_000).toISOString();
    return { time, query, results: [page], clicks: [{ url: page.url, time, dwell: 180 }] };
  });
  return profile.import(...logged);
}
