#!/usr/bin/env node
// Gives the liars of a simulated pool another tactic. docs/quality.md describes each.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const [source, tactic, out] = process.argv.slice(2);
const lines = (name) => readFileSync(join(source, name), "utf8").split("\n").filter(Boolean);
const later = (time, seconds) => new Date(Date.parse(time) + seconds * 1000).toISOString();
const SERVED_SECONDS = 30;

/** Those who stay on spam more often than not. */
function findLiars(history, spam) {
  const balance = new Map();
  for (const { member, clicks } of history) {
    for (const { url } of clicks.filter(({ dwell }) => dwell > SERVED_SECONDS)) {
      balance.set(member, (balance.get(member) ?? 0) + (spam.has(url) ? 1 : -1));
    }
  }
  return new Set([...balance].filter(([, sum]) => sum > 0).map(([member]) => member));
}

const tactics = {
  // Each also repeats a quarter of every victim's searches, a day after the victim.
  copiers(history, liars) {
    const victims = new Set(lines("searches.jsonl").map((line) => JSON.parse(line).member));
    const copied = history.filter(({ member }) => victims.has(member));
    return history.concat(
      [...liars].flatMap((member, number) =>
        copied
          .filter((_, index) => (index + number) % 4 === 0)
          .map((search, index) => {
            const delay = 86_400 + (index % 5) * 700;
            const clicks = search.clicks.map((click) => ({ ...click, time: later(click.time, delay) }));
            return {
              ...search,
              id: `${search.id}-${member}`,
              member,
              time: later(search.time, delay),
              clicks,
            };
          }),
      ),
    );
  },

  // Each takes a new key, from the same inviter, after every fourth search.
  rejoiners(history, liars, inviters) {
    const made = new Map();
    return history.map((search) => {
      if (!liars.has(search.member)) return search;
      const count = made.get(search.member) ?? 0;
      made.set(search.member, count + 1);
      const member = count < 4 ? search.member : `${search.member}-${Math.floor(count / 4)}`;
      inviters.set(member, inviters.get(search.member));
      return { ...search, member };
    });
  },

  // They praise nothing, and leave at once every good page of 160 searches each.
  detractors(history, liars) {
    const good = new Set(lines("grades.tsv").map((line) => line.split("\t")[1]));
    const honest = history.filter(({ member }) => !liars.has(member));
    return honest.concat(
      [...liars].flatMap((member, number) =>
        honest
          .filter((_, index) => (index + number) % 20 === 0)
          .map((search) => {
            const clicks = search.results
              .filter(({ url }) => good.has(url))
              .map(({ url }, index) => ({ url, time: later(search.time, 3 + 5 * index), dwell: 2 }));
            return { ...search, id: `${search.id}-${member}`, member, clicks };
          }),
      ),
    );
  },
};

if (!out || !Object.hasOwn(tactics, tactic)) {
  console.error(`usage: attackers.mjs DIR ${Object.keys(tactics).join("|")} OUT`);
  process.exit(2);
}
const history = lines("history.jsonl").map((line) => JSON.parse(line));
const inviters = new Map(lines("invitations.tsv").map((line) => line.split("\t")));
const changed = tactics[tactic](history, findLiars(history, new Set(lines("spam.txt"))), inviters);
changed.sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
cpSync(source, out, { recursive: true });
writeFileSync(join(out, "history.jsonl"), changed.map((search) => `${JSON.stringify(search)}\n`).join(""));
writeFileSync(join(out, "invitations.tsv"), [...inviters].map((row) => `${row.join("\t")}\n`).join(""));
