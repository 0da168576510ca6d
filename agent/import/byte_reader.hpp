#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

struct gzFile_s;

namespace waymark {

// Reads a file or a pipe once, through gzip if it is gzipped. Throws, naming the file, if it cannot.
class ByteReader {
 public:
  ByteReader(const std::filesystem::path& path, std::string name);

  // The next bytes, valid until the next call; empty at the end.
  std::string_view next();
  // What `next` will return.
  std::string_view peek();

  const std::string& name() const { return name_; }
  // How much has been read, from 0 to 1; 0 for a pipe.
  double share() const;

 private:
  std::string name_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::int64_t size_ = 0;
  std::string chunk_;
  bool peeked_ = false;
};

}  // namespace waymark
