// A throwaway profile, driven through the real CLI.
import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const bin = (name) => join(process.env.WAYMARK_BIN ?? join(root, "build/bin"), name);

/** Polls until `probe` gives something truthy, and returns that. */
export async function until(what, probe, seconds = 60) {
  for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline; ) {
    const value = await probe();
    if (value) return value;
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
  throw new Error(`gave up waiting until ${what}`);
}

/** Resolves to {status, stdout, stderr}, whatever the status. */
export function run(program, args, { input = "", ...options } = {}) {
  return new Promise((resolve) => {
    const limits = { timeout: 120_000, killSignal: "SIGKILL", maxBuffer: 1 << 28 };
    const child = execFile(program, args, { ...limits, ...options }, (error, stdout, stderr) =>
      resolve({ status: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
    child.stdin.on("error", () => {}).end(input);
  });
}

export function isAlive(pid) {
  try {
    // A zombie's other threads may still hold its socket open.
    const status = readFileSync(`/proc/${pid}/status`, "utf8");
    return !/^State:\s+Z/m.test(status) || !/^Threads:\s+1$/m.test(status);
  } catch {
    return false;
  }
}

export class Profile {
  /** Stops the agent and deletes the profile when the test `t` ends. */
  constructor(t, subfolder = "profile") {
    this.scratch = mkdtempSync(join(tmpdir(), "waymark-test-"));
    this.home = join(this.scratch, subfolder);
    this.env = { ...process.env, WAYMARK_HOME: this.home };
    t?.after(() => this.remove());
  }

  async remove() {
    await this.run(["stop"]);
    rmSync(this.scratch, { recursive: true, force: true });
  }

  run(args, options) {
    return run(bin("waymark"), args, { env: this.env, ...options });
  }

  /** The JSON that a command prints; throws if it fails. */
  async json(...args) {
    const { status, stdout, stderr } = await this.run(["--json", ...args]);
    if (status !== 0) throw new Error(`waymark ${args.join(" ")}: ${stderr}`);
    return JSON.parse(stdout);
  }

  async kill() {
    const { pid } = await this.json("status");
    process.kill(pid, "SIGKILL");
    await until("the agent is dead", () => !isAlive(pid));
  }

  /** Writes a file beside the profile, and returns its path. */
  file(name, content) {
    writeFileSync(join(this.scratch, name), content);
    return join(this.scratch, name);
  }

  import(...searches) {
    return this.json(
      "import",
      this.file("searches.jsonl", searches.map((s) => `${JSON.stringify(s)}\n`).join("")),
    );
  }

  /** Whether any file of the profile has these bytes. */
  holds(text) {
    return readdirSync(this.home, { recursive: true, withFileTypes: true }).some((entry) => {
      try {
        return (
          entry.isFile() && readFileSync(join(entry.parentPath ?? entry.path, entry.name)).includes(text)
        );
      } catch (error) {
        if (error.code !== "ENOENT") throw error;
        return this.holds(text); // Its bytes may have moved to a new file, as in a merge.
      }
    });
  }
}
