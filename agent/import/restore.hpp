// Reads the records of an export, as docs/import.md describes them.
#pragma once

#include <functional>
#include <set>
#include <vector>

#include "import/importer.hpp"
#include "text/json.hpp"

namespace waymark {

bool is_exported(const JsonValue& json);

// Any page, from an export or not.
void import_page(const JsonValue& json, Importer& importer);

class Restorer {
 public:
  explicit Restorer(Importer& importer);

  // Throws std::invalid_argument for a bad record.
  void add(const JsonValue& record);
  // Applies the rules that keep activity out. The exported profile had its activity in spite of them.
  void finish();

 private:
  void add_visit(const JsonValue& record);
  void add_history(const std::string& source, const std::string& browser);
  void add_site(const JsonValue& record);
  void add_pause(const JsonValue& record);
  void add_setting(const JsonValue& record);
  void add_forgotten(const JsonValue& record);

  Importer& importer_;
  bool was_empty_ = false;
  Instant live_until_;
  std::set<std::string> histories_;
  std::vector<std::string> blocked_;
  std::vector<std::function<void(Database&)>> writes_;
};

}  // namespace waymark
