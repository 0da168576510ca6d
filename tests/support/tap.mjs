// A profile whose agent runs under tests/tap/tap.cpp, and what the tests of automatic sharing wait for.
import { appendFileSync, readFileSync } from "node:fs";
import { bin, until } from "./profile.mjs";

export class Tap {
  /** Before the agent starts. */
  constructor(profile) {
    this.profile = profile;
    this.sentFile = profile.file("sent", "");
    this.skippedFile = profile.file("skipped", "");
    Object.assign(profile.env, { LD_PRELOAD: bin("waymark-tap.so"), WAYMARK_TAP: profile.scratch });
  }

  /** Every message that the agent has sent to a member, before encryption. */
  sent() {
    return readFileSync(this.sentFile, "utf8");
  }

  skip(minutes) {
    appendFileSync(this.skippedFile, "m".repeat(minutes));
  }

  /** Gives the outbox once `settled` holds for each mark. Listing it wakes the agent's checks. */
  outboxOnce(what, settled, before = () => {}) {
    return until(what, async () => {
      before();
      const { marks } = await this.profile.json("outbox", "list");
      return marks.every(settled) && marks;
    });
  }

  checked() {
    return this.outboxOnce("every mark is checked", (mark) => !mark.automatic || mark.public);
  }

  /** Lets time pass until all that may leave by itself has left. Gives the marks that are left. */
  async released() {
    await this.checked();
    return this.outboxOnce(
      "the batch has left",
      (mark) => !mark.automatic,
      () => this.skip(40),
    );
  }
}

/** Syncs until `profile` has as many marks from the pool. */
export function received(profile, marks) {
  return until(`${marks} marks have arrived`, async () => {
    await profile.run(["pool", "sync"]);
    return (await profile.json("pool", "list")).pools[0].marks === marks;
  });
}
