import assert from "node:assert/strict";
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Profile, root, run } from "../support/profile.mjs";

const identity = JSON.parse(readFileSync(join(root, "extension/identity.json"), "utf8"));

test("setup installs and registers, can be repeated, and uninstalls all but the profile", async (t) => {
  const profile = new Profile(t);
  const home = join(profile.scratch, 'a "home" \\ folder');
  mkdirSync(join(home, ".config/vivaldi"), { recursive: true });
  // It stands in for the real one, which would reach the manager of whoever runs the tests.
  const wants = join(home, ".config/systemd/user/default.target.wants");
  const systemctl = `#!/bin/sh
    echo "$*" >>"$0.log"
    if [ "$2" = enable ]; then mkdir "$WANTS" && ln -s ../waymark.service "$WANTS"; fi`;
  chmodSync(profile.file("systemctl", systemctl), 0o700);
  const log = join(profile.scratch, "systemctl.log");
  const env = {
    ...profile.env,
    PATH: `${profile.scratch}:${process.env.PATH}`,
    WANTS: wants,
    HOME: home,
    XDG_CONFIG_HOME: "",
    npm_config_cache: join(profile.scratch, "npm"),
    SUDO_USER: "",
  };
  const setup = async (...args) => {
    const { status, stdout, stderr } = await run(join(root, "install/setup"), args, {
      env,
      cwd: "/",
      timeout: 1_800_000,
    });
    assert.equal(status, 0, stdout + stderr);
    return stdout;
  };
  const manifest = (folder) => JSON.parse(readFileSync(join(home, folder, `${identity.host}.json`), "utf8"));
  const files = () =>
    readdirSync(home, { recursive: true }).filter((name) => statSync(join(home, name)).isFile());

  await setup();
  const installed = files();
  const waymark = join(home, ".local/bin/waymark");
  const pid = async () => JSON.parse((await run(waymark, ["status", "--json"], { env })).stdout).pid;
  const before = await pid();
  assert.match(await setup("--demo"), /Served desk/);
  assert.deepEqual(files(), installed);
  assert.equal(await pid(), before, "an unchanged agent keeps running");

  for (const folder of [".config/chromium/NativeMessagingHosts", ".config/vivaldi/NativeMessagingHosts"]) {
    assert.deepEqual(manifest(folder).allowed_origins, [`chrome-extension://${identity.chromium}/`]);
  }
  const firefox = manifest(".mozilla/native-messaging-hosts");
  assert.deepEqual(firefox.allowed_extensions, [identity.firefox]);
  assert.equal((await run(firefox.path, [], { env })).status, 0);
  assert.ok(existsSync(join(home, ".local/lib/waymark/extension/firefox/manifest.json")));

  assert.ok(installed.includes(".config/systemd/user/waymark.service"));
  assert.ok(!existsSync(log), "the service is not enabled unasked");
  await setup("--service");
  assert.match(readFileSync(log, "utf8"), /enable --quiet waymark\n--user restart waymark\n$/);
  const dropIn = readFileSync(join(wants, "../waymark.service.d/profile.conf"), "utf8");
  assert.ok(dropIn.includes(`"WAYMARK_HOME=${profile.home}"`));

  await setup("--uninstall");
  assert.match(readFileSync(log, "utf8"), /disable --now/);
  assert.deepEqual(files(), []);
  assert.ok(existsSync(join(profile.home, "waymark.db")));
  assert.deepEqual(await profile.json("stop"), { stopped: false });
});
