#include "export/export_file.hpp"

#include "api/json.hpp"
#include "export/activity_xml.hpp"
#include "export/records.hpp"
#include "os/files.hpp"
#include "store/database.hpp"

namespace waymark {
namespace {

constexpr std::size_t kBytesPerWrite = std::size_t{256} << 10;

void count(const Json& record, ExportCounts& counts) {
  const auto& kind = record[kRecordKey].get_ref<const std::string&>();
  if (kind == "visit" && record.contains("url")) ++counts.visits;
  if (record.contains("search")) ++counts.searches;
  if (kind == "page") ++counts.pages;
  if (kind == "bookmark") ++counts.bookmarks;
}

std::string json_line(const Json& record) { return to_text(record) + '\n'; }

}  // namespace

ExportCounts export_file(const std::filesystem::path& database, ExportFormat format,
                         const std::filesystem::path& path) {
  std::error_code nameless;
  if (std::filesystem::weakly_canonical(path, nameless).native().starts_with(canonical(database).native()))
    throw std::invalid_argument("an export may not replace the profile's database");
  const bool xml = format == ExportFormat::xml;
  ExportCounts counts;
  os::replace_file(path, [&](const os::Descriptor& file) {
    std::string text =
        xml ? activity_xml_start() : json_line({{kRecordKey, "activity"}, {"version", kExportVersion}});
    std::int64_t written = 0;
    const auto write = [&] {
      os::write_at(file, written, text);
      written += std::ssize(text);
      text.clear();
    };
    Database db(database, Database::Access::read);
    db.snapshot([&] {
      each_record(db, [&](const Json& record) {
        count(record, counts);
        text += xml ? activity_xml_element(record) : json_line(record);
        if (text.size() >= kBytesPerWrite) write();
      });
    });
    if (xml) text += activity_xml_end();
    write();
  });
  return counts;
}

}  // namespace waymark
