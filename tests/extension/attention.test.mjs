import assert from "node:assert/strict";
import { test } from "node:test";
import { importSource } from "./source.mjs";

const { AttentionClock } = await importSource("content/attention.ts");

test("attention runs for ten seconds past the last input, and is given out once", () => {
  const clock = new AttentionClock();
  assert.deepEqual(clock.take(500), []);
  clock.input(1000);
  clock.input(4000);
  assert.deepEqual(clock.take(6000), [{ type: "attention", ms: 5000 }]);
  assert.deepEqual(clock.take(60_000), [{ type: "attention", ms: 8000 }]);
  assert.deepEqual(clock.take(70_000), []);
});

test("idleness is one span for each unbroken stretch, known when it ends", () => {
  const clock = new AttentionClock();
  clock.input(0);
  clock.input(25_000);
  clock.stop(37_000);
  assert.deepEqual(clock.take(99_000), [
    { type: "idle", ms: 15_000 },
    { type: "idle", ms: 2000 },
    { type: "attention", ms: 20_000 },
  ]);
});

test("time out of sight is neither attention nor idleness", () => {
  const clock = new AttentionClock();
  clock.input(0);
  clock.stop(2000);
  clock.input(100_000);
  assert.deepEqual(clock.take(101_000), [{ type: "attention", ms: 3000 }]);
});
