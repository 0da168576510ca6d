#include "export/records.hpp"

#include <absl/time/time.h>

#include "api/json.hpp"
#include "pages/texts.hpp"

namespace waymark {
namespace {

using Text = std::string_view;
using Number = std::optional<std::int64_t>;
using Emit = std::function<void(const Json&)>;

std::string exact_time(Instant time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", absl::FromUnixMillis(time.time_since_epoch().count()),
                          absl::UTCTimeZone());
}

// Leaves out what is absent or empty.
class Record {
 public:
  Record() { json_.get_ref<Json::object_t&>().reserve(kUsualMembers); }
  explicit Record(const char* kind) : Record() { json_[kRecordKey] = kind; }

  template <class Value>
  Record& with(const char* key, Value value) {
    if constexpr (requires { value.has_value(); }) {
      if (value) with(key, *value);
    } else if constexpr (std::is_same_v<Value, Instant>) {
      json_[key] = exact_time(value);
    } else if constexpr (std::is_same_v<Value, Text>) {
      if (!value.empty()) json_[key] = value;
    } else {
      json_[key] = std::move(value);
    }
    return *this;
  }

  Json done() { return std::move(json_); }

 private:
  static constexpr std::size_t kUsualMembers = 16;
  Json json_ = Json::object();
};

void emit_rules(Database& db, const Emit& emit) {
  db.each<Text, bool>("SELECT site, blocked FROM site_rules ORDER BY site", [&](Text site, bool blocked) {
    emit(Record("site").with("host", site).with("blocked", blocked).done());
  });
  db.each<Instant, std::optional<Instant>>(
      "SELECT DISTINCT start, stop FROM pauses ORDER BY 1, 2",
      [&](Instant start, std::optional<Instant> stop) {
        emit(Record("pause").with("start", start).with("stop", stop).done());
      });
  db.each<Text, Text, std::string>(
      "SELECT name, typeof(value), CASE typeof(value) WHEN 'blob' THEN lower(hex(value)) "
      "WHEN 'real' THEN quote(value) ELSE value END FROM settings ORDER BY name",
      [&](Text name, Text type, std::string value) {
        emit(Record("setting").with("name", name).with("type", type).with("value", std::move(value)).done());
      });
  db.each<Text, Text, Text,
          Text>("SELECT kind, subject, since, until FROM forgotten ORDER BY 1, 2, 3, 4", [&](Text kind,
                                                                                             Text subject,
                                                                                             Text since,
                                                                                             Text until) {
    Record record("forgotten");
    emit(record.with("kind", kind).with("subject", subject).with("since", since).with("until", until).done());
  });
}

void emit_histories(Database& db, const Emit& emit) {
  db.each<Text, Text>(
      "SELECT s.name, b.name FROM sources AS s JOIN sources AS b ON b.id = s.browser "
      "WHERE EXISTS (SELECT 1 FROM visits WHERE source = s.id AND NOT hidden) ORDER BY 1",
      [&](Text source, Text browser) {
        emit(Record("history").with("source", source).with("browser", browser).done());
      });
}

void add_search(Database& db, VisitId visit, Text engine, Text query, Record& record) {
  Json results = Json::array();
  db.each<std::int64_t, std::int64_t, Text, Text, Text>(
      "SELECT place, rank, url, title, snippet FROM results WHERE search = ? ORDER BY place",
      [&](std::int64_t place, std::int64_t rank, Text url, Text title, Text snippet) {
        Record result;
        result.with("place", place).with("rank", rank).with("url", url).with("title", title);
        results.push_back(result.with("snippet", snippet).done());
      },
      visit);
  record.with(
      "search",
      Record().with("engine", engine).with("query", query).with("results", std::move(results)).done());
}

void add_events(Database& db, VisitId visit, Record& record) {
  Json events = Json::array();
  std::optional<Instant> finish;
  std::optional<double> focused;
  db.each<Text, Instant, Text, std::optional<double>>(
      "SELECT uid, time, type, nullif(amount, 0) FROM events WHERE visit = ? ORDER BY id",
      [&](Text id, Instant time, Text type, std::optional<double> amount) {
        events.push_back(
            Record().with("id", id).with("time", time).with("type", type).with("amount", amount).done());
        if (type == name_of(EventType::leave)) finish = time;
        if (type == name_of(EventType::attention)) focused = focused.value_or(0) + amount.value_or(0);
      },
      visit);
  record.with("finish", finish).with("focused", focused).with("events", std::move(events));
}

// By row, so that each follows the one that led to it.
void emit_visits(Database& db, const Emit& emit) {
  db.each<VisitId, Text, Text, bool, Instant, Text, Text, Text, Text, Text, Number, Number, Number, Number,
          Text, std::optional<Text>>(
      "SELECT v.id, uid, name, imported, v.time, url, via, title, "
      "(SELECT uid FROM visits WHERE id = v.parent AND NOT hidden), how, tab, window, tabs, windows, engine, "
      "query "
      "FROM visits AS v CROSS JOIN sources ON sources.id = source LEFT JOIN searches ON searches.id = v.id "
      "WHERE NOT hidden ORDER BY v.id",
      [&](VisitId visit, Text id, Text source, bool imported, Instant start, Text url, Text via, Text title,
          Text from, Text how, Number tab, Number window, Number tabs, Number windows, Text engine,
          std::optional<Text> query) {
        Record record("visit");
        record.with("id", id).with("source", source).with("imported", imported).with("url", url);
        record.with("title", title).with("via", via).with("from", from).with("how", how);
        record.with("window", window).with("tab", tab).with("windows", windows).with("tabs", tabs);
        if (query) add_search(db, visit, engine, *query, record);
        add_events(db, visit, record.with("start", start));
        emit(record.done());
      });
}

// A fetched text would give away a hidden visit, unless something else shows its page.
void emit_pages(Database& db, const Emit& emit) {
  db.each<Text, Text, std::optional<Instant>, Text, Text, Text>(
      "SELECT t.url, t.title, t.time, origin, uid, body FROM texts AS t LEFT JOIN visits AS v ON v.id = "
      "visit "
      "WHERE hidden IS NOT 1 AND (origin != 'fetch' OR t.page IN (SELECT page FROM pages)) ORDER BY t.id",
      [&](Text url, Text title, std::optional<Instant> time, Text origin, Text visit, Text body) {
        Record record("page");
        record.with("url", url).with("title", std::string(title)).with("time", time).with("origin", origin);
        emit(record.with("visit", visit).with("text", unpack_text(body)).done());
      });
  db.each<Text, Text, std::optional<Instant>, Text, Text, Text>(
      "SELECT url, title, time, folder, tags, note FROM bookmarks ORDER BY page",
      [&](Text url, Text title, std::optional<Instant> time, Text folder, Text tags, Text note) {
        Record record("bookmark");
        record.with("url", url).with("title", title).with("time", time).with("folder", folder);
        emit(record.with("tags", tags).with("note", note).done());
      });
}

}  // namespace

void each_record(Database& db, const Emit& emit) {
  emit_rules(db, emit);
  emit_histories(db, emit);
  emit_visits(db, emit);
  emit_pages(db, emit);
}

}  // namespace waymark
