// A pool named "team" on loopback, made through the CLI.
import { Profile } from "./profile.mjs";

export const LISTEN = ["--listen", "127.0.0.1:0"];

export async function founder(t, ...options) {
  const profile = new Profile(t);
  await profile.json("pool", "create", "team", "--me", "founder", ...(options.length > 0 ? options : LISTEN));
  return profile;
}

export const invitation = async (profile, ...options) =>
  (await profile.json("pool", "invite", "team", ...options)).invite;

export async function member(t, inviter, name, ...options) {
  const profile = new Profile(t);
  await profile.json("pool", "join", await invitation(inviter), "--me", name, "--yes", ...options);
  return profile;
}
