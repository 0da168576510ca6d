#pragma once

#include <atomic>
#include <filesystem>
#include <string_view>

#include "os/descriptor.hpp"

namespace waymark::os {

// A whole file in memory, to read. Any thread may use it.
class MappedFile {
 public:
  explicit MappedFile(const std::filesystem::path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::string_view bytes() const { return bytes_; }
  // Whether its size and time are as they were, and whether it still has a name.
  bool unchanged() const;
  bool linked() const;
  // Its pages stop counting as this process's until they are read again.
  void release() const;

 private:
  Descriptor file_;
  std::string_view bytes_;
  std::int64_t modified_ = 0;
};

// For its owner alone. Throws if it exists.
Descriptor create_file(const std::filesystem::path& path);
void write_all(const Descriptor& file, std::string_view bytes);

}  // namespace waymark::os
