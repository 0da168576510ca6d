// A simulated member's database, which outlasts the Profile that uses it.
#pragma once

#include <memory>

#include "profile/profile.hpp"

namespace waymark::lab {

// The pages of a database at one moment.
using Backup = std::shared_ptr<sqlite3>;

class Disk {
 public:
  // A profile in memory that starts from these pages, as an agent would from its file; or a new one.
  std::unique_ptr<Profile> open(const Backup& backup, Random random);
  // Of the profile that was opened last, which must still exist.
  Backup back_up() const;

 private:
  sqlite3* connection_ = nullptr;
};

}  // namespace waymark::lab
