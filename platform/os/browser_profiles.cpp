#include "os/browser_profiles.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <set>

namespace waymark::os {
namespace {

namespace fs = std::filesystem;

struct Browser {
  const char* name;
  std::vector<const char*> config;  // In the XDG configuration folder.
  std::vector<const char*> home;    // In the home folder.
  const char* flatpak;
  const char* mac;  // In Application Support.
};

std::vector<Browser> known_browsers() {
  return {
      {"Chrome",
       {"google-chrome", "google-chrome-beta", "google-chrome-unstable"},
       {},
       "com.google.Chrome",
       "Google/Chrome"},
      {"Chromium", {"chromium"}, {"snap/chromium/common/chromium"}, "org.chromium.Chromium", "Chromium"},
      {"Brave",
       {"BraveSoftware/Brave-Browser"},
       {"snap/brave/current/.config/BraveSoftware/Brave-Browser"},
       "com.brave.Browser",
       "BraveSoftware/Brave-Browser"},
      {"Edge",
       {"microsoft-edge", "microsoft-edge-beta", "microsoft-edge-dev"},
       {},
       "com.microsoft.Edge",
       "Microsoft Edge"},
      {"Vivaldi",
       {"vivaldi", "vivaldi-snapshot"},
       {"snap/vivaldi/current/.config/vivaldi"},
       "com.vivaldi.Vivaldi",
       "Vivaldi"},
      {"Opera",
       {"opera"},
       {"snap/opera/current/.config/opera"},
       "com.opera.Opera",
       "com.operasoftware.Opera"},
      {"Firefox",
       {"mozilla/firefox"},
       {".mozilla/firefox", ".mozilla/firefox-esr", "snap/firefox/common/.mozilla/firefox"},
       "org.mozilla.firefox",
       "Firefox"},
      {"LibreWolf", {"librewolf/librewolf"}, {".librewolf"}, "io.gitlab.librewolf-community", "librewolf"},
      {"Waterfox", {"waterfox"}, {".waterfox"}, "net.waterfox.waterfox", "Waterfox"},
      {"Safari", {}, {"Library/Safari"}, "com.apple.Safari", "Safari"},
  };
}

constexpr const char* kFiles[] = {"History", "Bookmarks", "AccountBookmarks", "places.sqlite", "History.db"};

fs::path absolute_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr && *value == '/' ? value : "";
}

std::vector<fs::path> roots_of(const Browser& browser, const fs::path& home) {
  const fs::path sandbox = home / ".var/app" / browser.flatpak;
  const fs::path mac = home / "Library/Application Support" / browser.mac;
  std::vector<fs::path> roots{mac, mac / "Profiles"};
  for (const char* folder : browser.config) {
    for (const fs::path& base :
         {absolute_variable("XDG_CONFIG_HOME"), home / ".config", sandbox / "config"}) {
      if (!base.empty()) roots.push_back(base / folder);
    }
  }
  for (const char* folder : browser.home) roots.insert(roots.end(), {home / folder, sandbox / folder});
  return roots;
}

std::set<fs::path> folders_of(const fs::path& root) {
  std::set<fs::path> folders{root};
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(root, absent)) folders.insert(entry);
  for (const char* unused : {"System Profile", "Guest Profile"}) folders.erase(root / unused);
  // Firefox's profiles may be anywhere.
  std::ifstream list(root / "profiles.ini");
  for (std::string line; std::getline(list, line);) {
    if (line.ends_with('\r')) line.pop_back();
    if (line.starts_with("Path=")) folders.insert(root / line.substr(line.find('=') + 1));
  }
  return folders;
}

std::vector<fs::path> files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const char* name : kFiles) {
    if (std::error_code absent; fs::is_regular_file(folder / name, absent)) files.push_back(folder / name);
  }
  return files;
}

}  // namespace

std::vector<BrowserProfile> find_browser_profiles() {
  std::vector<BrowserProfile> profiles;
  const fs::path home = absolute_variable("HOME");
  if (home.empty()) return profiles;
  std::set<fs::path> seen;
  for (const Browser& browser : known_browsers()) {
    for (const fs::path& root : roots_of(browser, home)) {
      for (const fs::path& folder : folders_of(root)) {
        std::vector<fs::path> files = files_in(folder);
        if (!files.empty() && seen.insert(fs::canonical(folder)).second)
          profiles.push_back({browser.name, folder, std::move(files)});
      }
    }
  }
  return profiles;
}

}  // namespace waymark::os
