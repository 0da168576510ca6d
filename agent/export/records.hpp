// A profile as the records of an export, which docs/import.md describes. Both formats carry these records.
#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string_view>

namespace waymark {

class Database;

inline constexpr int kExportVersion = 1;
inline constexpr const char* kRecordKey = "record";  // The member that names a record's kind.

// In an order that depends only on what is restored. The caller holds a snapshot.
void each_record(Database& db, const std::function<void(const nlohmann::ordered_json&)>& emit);

}  // namespace waymark
