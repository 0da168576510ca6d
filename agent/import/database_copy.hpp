// A private copy of another program's SQLite database, which that program may have open and locked. The copy
// is in files without names, so not even a kill leaves it behind; SQLite reaches them through a file system
// of our own, and replays the journal as it would after a crash.
#pragma once

#include <functional>
#include <memory>

#include "import/byte_reader.hpp"
#include "store/statement.hpp"

namespace waymark {

class DatabaseCopy {
 public:
  // `bytes` reads `path`, and is still at its start. The copy takes room in `folder`.
  DatabaseCopy(ByteReader& bytes, const std::filesystem::path& path, const std::filesystem::path& folder);
  ~DatabaseCopy();

  // Empty for a pipe.
  const std::filesystem::path& original() const { return original_; }

  void each(const std::string& sql, const std::function<void(const Statement&)>& visit);
  std::int64_t count(const std::string& sql);
  bool has_column(std::string_view table, std::string_view column);

  struct Files;

 private:
  std::filesystem::path original_;
  std::unique_ptr<Files> files_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

}  // namespace waymark
