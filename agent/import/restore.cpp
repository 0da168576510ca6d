#include "import/restore.hpp"

#include <fmt/format.h>

#include "api/event_json.hpp"
#include "daemon/agent.hpp"
#include "export/records.hpp"
#include "import/fields.hpp"
#include "text/clean.hpp"

namespace waymark {
namespace {

constexpr std::array<std::string_view, 4> kForgottenKinds{"page", "site", "query", "time"};
constexpr std::array<std::string_view, 4> kValueTypes{"integer", "real", "text", "blob"};

Event read_stored_event(const JsonValue& json, const std::string& visit) {
  const std::optional<JsonValue> amount = json.find("amount");
  return {read_id(json["id"]), visit, read_time(json["time"]),
          read_name<EventType>(json["type"], kEventNames), amount ? amount->number(0, kMaxSpanMillis) : 0};
}

Search read_stored_search(const JsonValue& json) {
  Search search = read_search(json, clean_text(json.text_or("engine"), kMaxNameBytes));
  const std::optional<JsonValue> results = json.find("results");
  const std::vector<JsonValue> items = results ? results->items() : std::vector<JsonValue>();
  std::int64_t last = 0;
  for (ShownResult& result : search.results)
    last = result.place = items[result.place - 1]["place"].integer(last + 1);
  return search;
}

Bookmark read_bookmark(const JsonValue& json) {
  const auto text = [&](std::string_view key) { return clean_text(json.text_or(key)); };
  return {web_url(json["url"].text()),
          optional_time(json, "time"),
          text("title"),
          text("folder"),
          text("tags"),
          text("note")};
}

}  // namespace

void import_page(const JsonValue& json, Importer& importer) {
  PageText page{.url = web_url(json["url"].text()),
                .title = clean_text(json.text_or("title")),
                .text = pack_text(json["text"].text()),
                .time = optional_time(json, "time")};
  const bool exported = is_exported(json);
  if (exported) page.origin = read_name<Origin>(json["origin"], kOriginNames);
  importer.add(std::move(page), std::string(exported ? json.text_or("visit") : ""));
}

bool is_exported(const JsonValue& json) {
  const std::optional<JsonValue> kind = json.find(kRecordKey);
  return kind && kind->is_text();
}

Restorer::Restorer(Importer& importer) : importer_(importer) {
  const auto profile = importer.agent().profile.lock();
  Database& db = profile->db();
  was_empty_ = db.count("SELECT NOT EXISTS (SELECT 1 FROM visits) AND NOT EXISTS (SELECT 1 FROM pages)") != 0;
  // From then on, a browser's activity would enter an outbox by itself, or be dropped as paused.
  live_until_ = db.value<Instant>(
                      "SELECT joined FROM pools WHERE joined IS NOT NULL "
                      "UNION ALL SELECT start FROM pauses ORDER BY 1 LIMIT 1")
                    .value_or(kEndOfTime);
}

void Restorer::add(const JsonValue& record) {
  const std::string_view kind = record[kRecordKey].text();
  if (kind == "activity") {
    if (record["version"].integer() <= kExportVersion) return;
    throw std::runtime_error("the export is from a later version of Waymark: upgrade to read it");
  }
  if (kind == "visit") return add_visit(record);
  if (kind == "page") return import_page(record, importer_);
  if (kind == "bookmark") return importer_.add(read_bookmark(record));
  if (kind == "history") return add_history(read_id(record["source"]), read_id(record["browser"]));
  if (kind == "site") return add_site(record);
  if (kind == "pause") return add_pause(record);
  if (kind == "setting") return add_setting(record);
  if (kind == "forgotten") return add_forgotten(record);
  throw std::invalid_argument(fmt::format("an export has no record \"{}\"", clean_text(kind, kMaxNameBytes)));
}

void Restorer::add_visit(const JsonValue& record) {
  const std::string visit = read_id(record["id"]);
  std::vector<Event> events;
  for (const JsonValue& json : record["events"].items()) events.push_back(read_stored_event(json, visit));
  if (events.empty() || events.front().type != EventType::visit)
    record["events"].reject("must start with one of the type visit");
  const std::optional<JsonValue> search = record.find("search");
  events.front().detail = read_arrival(
      record, search && !record.find("url") ? std::nullopt : std::optional(web_url(record["url"].text())));
  if (search) {
    const auto last = std::ranges::find(events.rbegin(), events.rend(), EventType::search, &Event::type);
    if (last == events.rend()) record["events"].reject("must have one of the type search");
    last->detail = read_stored_search(*search);
  }
  Source source{read_id(record["source"]), record["imported"].boolean()};
  if (!source.imported &&
      std::ranges::any_of(events, [&](const Event& event) { return event.time >= live_until_; })) {
    source.imported = true;
    add_history(source.name, source.name);
  }
  importer_.add(source, std::move(events));
}

void Restorer::add_history(const std::string& source, const std::string& browser) {
  if (!histories_.insert(source).second) return;
  writes_.emplace_back([=](Database& db) {
    db.run("INSERT OR IGNORE INTO sources (name, imported) VALUES (?, 0)", browser);
    db.run(
        "INSERT INTO sources (name, imported, browser) SELECT ?, 1, id FROM sources WHERE name = ? "
        "AND NOT imported ON CONFLICT DO UPDATE SET browser = coalesce(browser, excluded.browser)",
        source, browser);
  });
}

void Restorer::add_site(const JsonValue& record) {
  const std::string site = parse_site(record["host"].text());
  const bool blocked = record["blocked"].boolean();
  const auto profile = importer_.agent().profile.lock();
  if (profile->db().count("SELECT 1 FROM site_rules WHERE site = ?", site) != 0) return;
  blocked ? blocked_.push_back(site) : profile->set_blocked(site, false);
}

void Restorer::add_pause(const JsonValue& record) {
  const Instant start = read_time(record["start"]);
  const std::optional<Instant> stop = optional_time(record, "stop");
  if (importer_.agent().profile.lock()->db().count(
          "SELECT 1 FROM pauses WHERE start = ?1 AND (stop IS ?2 OR ?2 IS NULL)", start, stop) != 0) {
    return;
  }
  if (!stop && !was_empty_)
    throw std::invalid_argument("the exported profile was paused; `waymark pause` pauses this one");
  writes_.emplace_back(
      [=](Database& db) { db.run("INSERT INTO pauses (start, stop) VALUES (?, ?)", start, stop); });
}

void Restorer::add_setting(const JsonValue& record) {
  const std::string name(record["name"].text());
  const std::string_view type = kValueTypes.at(read_choice(record["type"], kValueTypes));
  const std::string value(record["value"].text());
  if (importer_.agent().profile.lock()->db().count("SELECT 1 FROM settings WHERE name = ?", name) != 0)
    return;
  if (name.ends_with("_days") && value != "0" && !was_empty_) {
    throw std::invalid_argument(
        fmt::format("the setting {} would erase what this profile holds; `waymark retention` sets it",
                    clean_text(name, kMaxNameBytes)));
  }
  writes_.emplace_back([=, bytes = type == "blob" ? from_hex(value) : ""](Database& db) {
    db.run(
        "INSERT OR IGNORE INTO settings (name, value) VALUES (?1, CASE ?2 WHEN 'integer' THEN "
        "CAST(?3 AS INTEGER) WHEN 'real' THEN CAST(?3 AS REAL) WHEN 'text' THEN ?3 ELSE ?4 END)",
        name, type, value, Blob{bytes});
  });
}

void Restorer::add_forgotten(const JsonValue& record) {
  writes_.emplace_back([kind = kForgottenKinds.at(read_choice(record["kind"], kForgottenKinds)),
                        subject = read_long(record["subject"]), since = read_long(record["since"]),
                        until = read_long(record["until"])](Database& db) {
    db.run("INSERT OR IGNORE INTO forgotten (kind, subject, since, until) VALUES (?, ?, ?, ?)", kind, subject,
           since, until);
  });
}

void Restorer::finish() {
  importer_.flush();
  SharedProfile& shared = importer_.agent().profile;
  for (const std::string& site : std::exchange(blocked_, {})) shared.lock()->set_blocked(site, true);
  if (writes_.empty()) return;
  const auto profile = shared.lock();
  profile->db().transaction([&] {
    for (const auto& write : std::exchange(writes_, {})) write(profile->db());
  });
  profile->follow_rules();
}

}  // namespace waymark
