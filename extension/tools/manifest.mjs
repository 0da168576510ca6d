import { readFileSync } from "node:fs";

const json = (path) => JSON.parse(readFileSync(new URL(path, import.meta.url), "utf8"));
const identity = json("../identity.json");
const engineHosts = new Set(json("../../schemas/search-engines.json").engines.flatMap(({ hosts }) => hosts));
const web = ["http://*/*", "https://*/*"];
const icons = Object.fromEntries([16, 32, 48, 128].map((size) => [size, `icons/${size}.png`]));

const common = {
  manifest_version: 3,
  name: "Waymark",
  version: json("../package.json").version,
  description: "Lifts the pages that ended your team's searches to the top of your usual search engine.",
  icons,
  incognito: "not_allowed",
  permissions: ["bookmarks", "history", "nativeMessaging", "scripting", "storage", "webNavigation"],
  host_permissions: web,
  action: { default_popup: "popup.html", default_icon: icons },
  content_scripts: [{ matches: web, js: ["content.js"], run_at: "document_start" }],
  web_accessible_resources: [
    { resources: ["frame.html"], matches: [...engineHosts].map((host) => `https://${host}/*`) },
  ],
  content_security_policy: {
    extension_pages: "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'",
  },
};

export const manifests = {
  chromium: {
    ...common,
    key: identity.key,
    // 135 is the first version that names the element behind a navigation.
    minimum_chrome_version: "135",
    background: { service_worker: "background.js" },
  },
  firefox: {
    ...common,
    // Its PDF viewer takes no content script, so a PDF is copied on its way there.
    permissions: [...common.permissions, "webRequest", "webRequestBlocking", "webRequestFilterResponse"],
    background: { scripts: ["background.js"] },
    // 147 is the first version with the Navigation API.
    browser_specific_settings: { gecko: { id: identity.firefox, strict_min_version: "147.0" } },
  },
};
