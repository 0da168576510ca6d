// These suites mostly wait for timers, so they run side by side.
import { describe, test } from "node:test";
import { isolated, skip } from "../support/isolated.mjs";

describe("real agents in network namespaces", { skip, concurrency: true }, () => {
  for (const name of ["swarm", "lan", "laptop", "causes"]) {
    test(name, async (t) => t.diagnostic(await isolated(new URL(`networks/${name}.mjs`, import.meta.url))));
  }
});
