// These suites mostly wait for timers, so they run side by side.
import { describe, test } from "node:test";
import { isolated, lacking } from "../support/isolated.mjs";

const LAN = ["netns", "veth", "bridge", "sysctl"];
const SKIPS = {
  swarm: await lacking(...LAN, "nftables", "NAT", "numgen"),
  lan: await lacking(...LAN),
  laptop: await lacking(...LAN, "nftables", "NAT"),
  causes: await lacking(...LAN, "nftables"),
};

describe("real agents in network namespaces", { concurrency: true }, () => {
  for (const [name, skip] of Object.entries(SKIPS)) {
    test(name, { skip }, async (t) =>
      t.diagnostic(await isolated(new URL(`networks/${name}.mjs`, import.meta.url))),
    );
  }
});
