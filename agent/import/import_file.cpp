#include "import/import_file.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "daemon/agent.hpp"
#include "export/activity_xml.hpp"
#include "import/database_copy.hpp"
#include "import/formats.hpp"
#include "import/json_syntax.hpp"
#include "import/line_reader.hpp"
#include "import/restore.hpp"
#include "import/search_log.hpp"
#include "text/clean.hpp"

namespace waymark {
namespace {

constexpr auto kNone = std::string_view::npos;
constexpr std::string_view kBlank = " \t\r\n";

// Of the formats that are read whole.
constexpr std::size_t kMaxHtmlMebibytes = 128;
constexpr std::size_t kMaxJsonMebibytes = 1024;
constexpr std::size_t kMaxXmlMebibytes = 2047;

std::string_view trimmed(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(kBlank), text.size()));
}

// Inside a JSON string, the closing quote would be escaped.
bool has_key(std::string_view head, std::string_view quoted) {
  const std::size_t at = head.find(quoted);
  return at != kNone && trimmed(head.substr(at + quoted.size())).starts_with(':');
}

// As opposed to one a line.
bool is_one_json_value(std::string_view head) {
  if (head.find("\n{\"") != kNone && !head.starts_with('[')) return false;
  return head.starts_with('[') ||
         (head.starts_with('{') && (head.find('\n') < head.find('"') ||
                                    has_key(head, "\"Browser History\"") || has_key(head, "\"roots\"")));
}

class FileImport {
 public:
  FileImport(Importer& importer, const std::string& name) : importer_(importer), name_(name) {}

  void run(const std::filesystem::path& path) {
    ByteReader bytes(path, name_);
    if (bytes.peek().starts_with("PK\3\4")) refuse("is a ZIP archive; unpack it, and import the files in it");
    if (bytes.peek().starts_with("SQLite format 3")) {
      DatabaseCopy database(bytes, path, importer_.agent().folder);
      if (!import_history_database(database, importer_)) refuse("is a database, but not a browser's history");
      return;
    }
    LineReader text(std::move(bytes));
    const std::string_view head = trimmed(text.head());
    if (head.starts_with('<')) return read_markup(text);
    if (is_one_json_value(head)) return read_json(text.whole(kMaxJsonMebibytes));
    if (!head.empty() && !head.starts_with('{') && head.find("\n{") == kNone) refuse_unknown(head);
    read_lines(text);
  }

  void finish() {
    if (restorer_) restorer_->finish();
    importer_.finish();
  }

 private:
  [[noreturn]] void refuse(std::string_view why) const {
    throw std::invalid_argument(fmt::format("{} {}", name_, why));
  }

  [[noreturn]] void refuse_unknown(std::string_view head) const {
    constexpr std::size_t kQuotedBytes = 24;
    refuse(
        fmt::format("is not a browser's history, bookmarks, Takeout JSON, JSON Lines or activity XML: it "
                    "starts with \"{}\"",
                    clean_text(head, kQuotedBytes)));
  }

  void read_markup(LineReader& text) {
    const std::string head = absl::AsciiStrToLower(std::string(text.head()));
    if (head.find("<activity") != kNone) {
      read_activity_xml(text.whole(kMaxXmlMebibytes), name_, [&](const XmlRecord& record) {
        importer_.reached(record.share);
        read_record({"line", record.line}, [&] { return JsonDocument(record.json()); });
      });
    } else if (head.find("netscape-bookmark-file") != kNone || head.find("add_date=") != kNone ||
               head.find("<dt><a ") != kNone) {
      import_bookmark_html(text.whole(kMaxHtmlMebibytes), name_, importer_);
    } else {
      refuse("is HTML or XML, but neither bookmarks nor activity; Takeout can also export JSON");
    }
  }

  void read_json(std::string text) {
    try {
      const JsonDocument document = parse_json(std::exchange(text, {}));
      const JsonValue root = document.root();
      if (import_takeout(root, importer_) || import_chromium_bookmarks(root, importer_)) return;
      const std::vector<JsonValue> items = root.is_array() ? root.items() : std::vector{root};
      for (std::size_t done = 0; done < items.size(); importer_.reached(++done, items.size())) {
        const Place place{"item", static_cast<std::int64_t>(done + 1)};
        attempt(place, [&] { add(items[done].as_root(), place); });
      }
    } catch (const std::invalid_argument& error) {
      refuse(fmt::format("cannot be read: {}", error.what()));
    }
    require_a_record();
  }

  void read_lines(LineReader& lines) {
    while (const std::optional<std::string_view> line = lines.next()) {
      if (trimmed(*line).empty()) continue;
      if (constexpr std::size_t kLinesPerLook = 64; lines.line() % kLinesPerLook == 0)
        importer_.reached(lines.file().share());
      read_record({"line", static_cast<std::int64_t>(lines.line())}, [&] { return parse_json(*line); });
    }
    require_a_record();
  }

  template <class Parse>
  void read_record(Place place, Parse parse) {
    attempt(place, [&] { add(parse().root(), place); });
  }

  template <class Read>
  void attempt(Place place, Read read) {
    try {
      read();
      any_good_ = true;
    } catch (const std::invalid_argument& error) {
      if (first_problem_.empty())
        first_problem_ = fmt::format("{} {}: {}", place.unit, place.number, error.what());
      importer_.skip(place, error.what());
    }
  }

  void add(const JsonValue& json, Place place) {
    if (!json.is_object()) throw std::invalid_argument("a record must be one JSON object");
    if (is_exported(json)) {
      (restorer_ ? *restorer_ : restorer_.emplace(importer_)).add(json);
    } else if (json.find("text") || (json.find("url") && !json.find("query"))) {
      // The format is right even if the URL is not.
      any_good_ |= json.find("url") && json.find("text");
      import_page(json, importer_);
    } else {
      std::vector<std::string> bad_clicks;
      importer_.add({"search log", true}, events_of_search(json, bad_clicks));
      for (std::string& reason : bad_clicks) importer_.skip(place, std::move(reason));
    }
  }

  void require_a_record() const {
    if (!any_good_ && !first_problem_.empty())
      refuse(fmt::format("holds no page, search or exported record: {}", first_problem_));
  }

  Importer& importer_;
  const std::string& name_;
  std::optional<Restorer> restorer_;
  bool any_good_ = false;
  std::string first_problem_;
};

}  // namespace

ImportCounts import_file(Agent& agent, const std::filesystem::path& path, const std::string& name,
                         const ImportListener& listener) {
  Importer importer(agent, listener);
  FileImport file(importer, name);
  try {
    file.run(path);
    file.finish();
  } catch (...) {
    // What was stored stays, and so must become searchable.
    file.finish();
    throw;
  }
  return importer.counts();
}

}  // namespace waymark
