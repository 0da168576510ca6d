// A real waymark-host, spoken to as a browser does.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { bin, until } from "./profile.mjs";

export function frame(body, length = Buffer.byteLength(body)) {
  const prefix = Buffer.alloc(4);
  prefix.writeUInt32LE(length);
  return Buffer.concat([prefix, Buffer.from(body)]);
}

export class Host {
  /** Messages that no `call` has claimed. */
  inbox = [];
  #pending = new Map();
  #calls = 0;

  constructor(t, profile) {
    this.child = spawn(bin("waymark-host"), [], { env: profile.env, stdio: ["pipe", "pipe", "inherit"] });
    this.child.stdin.on("error", () => {});
    this.exit = once(this.child, "close").then(([status]) => {
      for (const settle of this.#pending.values()) settle({ error: { message: "the host exited" } });
      return status;
    });
    let unread = Buffer.alloc(0);
    this.child.stdout.on("data", (chunk) => {
      unread = Buffer.concat([unread, chunk]);
      while (unread.length >= 4 && unread.length >= 4 + unread.readUInt32LE()) {
        const message = JSON.parse(unread.subarray(4, 4 + unread.readUInt32LE()));
        unread = unread.subarray(4 + unread.readUInt32LE());
        (this.#pending.get(message.id) ?? ((other) => this.inbox.push(other)))(message);
      }
    });
    t.after(() => this.child.kill());
  }

  write(bytes) {
    this.child.stdin.write(bytes);
  }

  async call(method, params) {
    const id = `call-${++this.#calls}`;
    const answered = new Promise((settle) => this.#pending.set(id, settle));
    this.write(frame(JSON.stringify({ jsonrpc: "2.0", id, method, params })));
    const { result, error } = await answered;
    if (error) throw new Error(error.message);
    return result;
  }

  next() {
    return until("the host says something", () => this.inbox.shift());
  }
}
