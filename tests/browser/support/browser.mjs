// Real browsers with the built extension and a registered native host.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { bin, root } from "../../support/profile.mjs";

const puppeteer = createRequire(join(root, "extension/"))("puppeteer-core");
const identity = JSON.parse(readFileSync(join(root, "extension/identity.json"), "utf8"));

/** Firefox draws this at random for each profile, unless it is told one. */
const FIREFOX_UUID = "5d0c1f0e-7a54-4c58-9b7e-3f6a2d9c8e41";

export const BROWSERS = ["chromium", "firefox"];

function onPath(...names) {
  const folders = process.env.PATH.split(delimiter);
  const found = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!found) throw new Error(`None of ${names.join(", ")} is on PATH.`);
  return found;
}

function registerHost(folder, path, allowed) {
  mkdirSync(folder, { recursive: true });
  const manifest = { name: identity.host, description: "Waymark", type: "stdio", path, ...allowed };
  writeFileSync(join(folder, `${identity.host}.json`), JSON.stringify(manifest));
}

const KINDS = {
  chromium: {
    origin: `chrome-extension://${identity.chromium}`,
    options({ folder, host, port }) {
      registerHost(join(folder, "profile/NativeMessagingHosts"), host, {
        allowed_origins: [`${this.origin}/`],
      });
      return {
        executablePath: onPath("chromium", "chromium-browser", "google-chrome"),
        pipe: true,
        enableExtensions: true,
        args: [
          `--proxy-server=127.0.0.1:${port}`,
          "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
          "--ignore-certificate-errors",
          "--disable-component-update",
          "--disable-gpu",
          "--disable-quic",
          // An emulated scale does not reach frames of another origin.
          ...(process.env.WAYMARK_SCREENSHOT ? ["--force-device-scale-factor=2"] : []),
          ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
        ],
      };
    },
  },
  firefox: {
    origin: `moz-extension://${FIREFOX_UUID}`,
    options({ folder, host, port }) {
      registerHost(join(folder, ".mozilla/native-messaging-hosts"), host, {
        allowed_extensions: [identity.firefox],
      });
      return {
        browser: "firefox",
        executablePath: onPath("firefox-esr", "firefox"),
        acceptInsecureCerts: true,
        // Without it, automation may not enter an extension's pages.
        args: ["--remote-allow-system-access"],
        extraPrefsFirefox: {
          "extensions.webextensions.uuids": JSON.stringify({ [identity.firefox]: FIREFOX_UUID }),
          "network.dns.forceResolve": "127.0.0.1",
          "network.trr.mode": 5,
          "network.proxy.type": 1,
          "network.proxy.http": "127.0.0.1",
          "network.proxy.http_port": port,
          "network.proxy.ssl": "127.0.0.1",
          "network.proxy.ssl_port": port,
          "print.always_print_silent": true,
        },
      };
    },
  },
};

/**
 * Starts a browser that keeps all its files in `folder`, browses the web on `port`, and runs the program
 * `host` for the Waymark profile `home`. Other options are Puppeteer's. `install` loads the extension.
 */
export async function launch(kind, { folder, home, host = bin("waymark-host"), port, ...options }) {
  const browser = await puppeteer.launch({
    ...KINDS[kind].options({ folder, host, port }),
    userDataDir: join(folder, "profile"),
    defaultViewport: null,
    timeout: 120_000,
    ...options,
    env: { PATH: process.env.PATH, HOME: folder, WAYMARK_HOME: home },
  });
  return {
    browser,
    origin: KINDS[kind].origin,
    install: () => browser.installExtension(join(root, "build/extension", kind)),
  };
}
