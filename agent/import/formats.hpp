// The readers. Each throws if the file as a whole is at fault, and otherwise skips the records that are.
#pragma once

#include "import/importer.hpp"
#include "text/json.hpp"

namespace waymark {

class DatabaseCopy;

// These return false, having done nothing, for a file of another kind.
bool import_history_database(DatabaseCopy& database, Importer& importer);
bool import_takeout(const JsonValue& root, Importer& importer);
bool import_chromium_bookmarks(const JsonValue& root, Importer& importer);

void import_bookmark_html(const std::string& html, const std::string& name, Importer& importer);

}  // namespace waymark
