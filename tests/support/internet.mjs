// Machines, switches and NAT routers made of network namespaces. For a suite that `isolated` runs.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { bin, Profile, run, until } from "./profile.mjs";

assert.deepEqual(networkInterfaces(), {}, "this must run in a new network namespace");
process.env.PATH += ":/usr/sbin:/sbin";
execFileSync("mount", ["-t", "tmpfs", "none", "/run"]);

/** The options of a test that needs IPv6. */
export const withIpv6 = { skip: !existsSync("/proc/sys/net/ipv6") && "no IPv6 here" };

/** The name server of every machine. Nothing answers there. */
export const NAME_SERVER = "11.0.0.53";

/** Gives every machine this /etc/hosts. */
export function setHosts(lines) {
  const files = {
    hosts: ["127.0.0.1 localhost", ...lines].join("\n"),
    "nsswitch.conf": "hosts: files dns",
    "resolv.conf": `nameserver ${NAME_SERVER}\noptions timeout:30 attempts:2`,
  };
  for (const [name, text] of Object.entries(files)) {
    writeFileSync(`/run/${name}`, `${text}\n`);
    // Where it is a link into /run, the new /run has left it dangling.
    const target = execFileSync("realpath", ["-m", `/etc/${name}`], { encoding: "utf8" }).trim();
    if (target.startsWith("/run/")) {
      mkdirSync(join(target, ".."), { recursive: true });
      writeFileSync(target, `${text}\n`);
    } else {
      execFileSync("mount", ["--bind", `/run/${name}`, target]);
    }
  }
}

/** Like `until`, for what takes seconds and is dear to look at. */
export function eventually(what, probe, seconds = 60) {
  return until(what, async () => (await probe()) || (await sleep(300, false)), seconds);
}

let made = 0;

export class Namespace {
  constructor() {
    this.id = `n${++made}`;
    execFileSync("ip", ["netns", "add", this.id]);
    this.sh(
      "ip link set lo up; { echo 0 > /proc/sys/net/ipv6/conf/default/accept_dad; } 2> /dev/null || true",
    );
  }

  /** The arguments of `nsenter` for a program that runs here, and ends with the suite at the latest. */
  enter(...command) {
    return [`--net=/run/netns/${this.id}`, "setpriv", "--pdeathsig", "KILL", ...command];
  }

  sh(script, input = "") {
    return execFileSync("nsenter", this.enter("sh", "-ec", script), { input, encoding: "utf8" });
  }

  /** Runs a module of Node.js here until the test ends. Resolves once it has printed something. */
  async node(t, source) {
    const child = spawn("nsenter", this.enter(process.execPath, "--input-type=module", "-e", source), {
      stdio: ["pipe", "pipe", "inherit"],
    });
    t.after(() => child.kill("SIGKILL"));
    child.output = "";
    child.stdout.on("data", (text) => {
      child.output += text;
    });
    await until("the script has started", () => child.output);
    return child;
  }

  /** Gives it an interface on a switch. */
  plug(lan, addresses, name = "eth0") {
    const port = `p${++made}`;
    lan.sh(
      `ip link add ${port} type veth peer name ${name} netns ${this.id}; ip link set ${port} master lan up`,
    );
    this.sh(`ip link set ${name} up`);
    this.renumber(addresses, name);
    // The kernel reports the carrier up to a second late.
    const patiently = (probe) => `for _ in $(seq 3000); do ${probe} && exit; sleep 0.02; done; exit 1`;
    this.sh(patiently(`ip link show ${name} | grep -q 'state UP'`));
    lan.sh(patiently(`bridge link show dev ${port} | grep -q 'state forwarding'`));
    return this;
  }

  renumber(addresses, name = "eth0") {
    const additions = addresses.map(
      (address) => `ip address add ${address} dev ${name} ${address.includes(":") ? "nodad" : ""}`,
    );
    this.sh([`ip address flush dev ${name} scope global`, ...additions].join("\n"));
  }

  /** Replaces its firewall with rules for one hook. */
  filter(hook, ...rules) {
    const chain = `chain faults { type filter hook ${hook} priority 0\n ${rules.join("\n")}\n }`;
    this.sh("nft -f -", `table inet faults\ndelete table inet faults\ntable inet faults { ${chain}\n }\n`);
  }
}

export class Switch extends Namespace {
  constructor() {
    super();
    this.sh("ip link add lan type bridge mcast_snooping 0; ip link set lan up");
  }
}

/** A home router, with the LAN 192.168.SUBNET.0/24 behind it. */
export class Nat extends Namespace {
  constructor(internet, outside, subnet) {
    super();
    this.lan = new Switch();
    this.prefix = `192.168.${subnet}`;
    this.plug(internet, [`${outside}/24`], "wan").plug(this.lan, [`${this.prefix}.1/24`]);
    this.sh("echo 1 > /proc/sys/net/ipv4/ip_forward");
    this.sh(
      "nft -f -",
      `table ip nat {
        chain out { type nat hook postrouting priority 100; oifname wan masquerade; }
        chain in { type filter hook forward priority 0; iifname wan ct state new drop; }
      }\n`,
    );
  }

  house(machine, number) {
    machine.plug(this.lan, [`${this.prefix}.${number}/24`]).sh(`ip route add default via ${this.prefix}.1`);
  }
}

/** A profile on a machine of its own, whose agent is a child of the suite. */
export class Member extends Profile {
  constructor(t, name, machine = new Namespace()) {
    super(t);
    this.name = name;
    this.machine = machine;
  }

  run(args, options) {
    return run("nsenter", this.machine.enter(bin("waymark"), ...args), { env: this.env, ...options });
  }

  async start() {
    const options = { env: this.env, stdio: ["ignore", "ignore", "pipe"] };
    this.agent = spawn("nsenter", this.machine.enter(bin("waymark"), "serve"), options);
    this.log = "";
    this.agent.stderr.on("data", (text) => {
      this.log += text;
    });
    await until(`${this.name} has started`, () => this.log.includes("Serving"));
    return this;
  }

  async kill() {
    const { agent } = this;
    this.agent = undefined;
    if (agent?.kill("SIGKILL")) await once(agent, "exit");
  }

  async remove() {
    await this.kill();
    await super.remove();
  }

  async found(...options) {
    await this.start();
    return this.json("pool", "create", "team", "--me", this.name, ...options);
  }

  async invitation() {
    return (await this.json("pool", "invite", "team")).invite;
  }

  async join(invitation, ...options) {
    await this.start();
    return this.json("pool", "join", invitation, "--me", this.name, "--yes", ...options);
  }

  async pool() {
    return (await this.json("pool", "list")).pools[0];
  }

  async peer(other) {
    return (await this.pool()).peers.find(({ name }) => name === other.name);
  }

  /** The exit status of `waymark doctor`, and its checks. */
  async doctor() {
    const { status, stdout } = await this.run(["doctor", "--json"]);
    return { status, ...JSON.parse(stdout) };
  }

  /** The keys of its replica, read without the agent; or, while that fails, what no other member has. */
  async keys() {
    const query = ["-readonly", "-cmd", ".timeout 10000", join(this.home, "waymark.db")];
    const { status, stdout, stderr } = await run("sqlite3", [
      ...query,
      "SELECT hex(key) FROM records ORDER BY 1",
    ]);
    return status === 0 ? stdout : `${this.name}: ${stderr}`;
  }
}
