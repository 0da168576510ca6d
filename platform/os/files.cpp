#include "os/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <stdexcept>

namespace waymark::os {
namespace {

namespace fs = std::filesystem;

struct Temporary {
  std::string path;
  Descriptor file;
};

Temporary temporary_in(const fs::path& folder) {
  std::string path = folder / ".waymark-XXXXXX";
  Descriptor file(check(::mkostemp(path.data(), O_CLOEXEC), "write in " + folder.string()));
  return {std::move(path), std::move(file)};
}

}  // namespace

Descriptor unnamed_file(const fs::path& folder) {
  Temporary temporary = temporary_in(folder);
  fs::remove(temporary.path);
  return std::move(temporary.file);
}

std::size_t read_at(const Descriptor& file, std::int64_t offset, std::span<char> into) {
  return check(static_cast<int>(::pread(file.get(), into.data(), into.size(), offset)), "read a file");
}

void write_at(const Descriptor& file, std::int64_t offset, std::string_view bytes) {
  while (!bytes.empty()) {
    const int written =
        check(static_cast<int>(::pwrite(file.get(), bytes.data(), bytes.size(), offset)), "write a file");
    bytes.remove_prefix(written);
    offset += written;
  }
}

std::int64_t size_of(const Descriptor& file) {
  struct stat status{};
  check(::fstat(file.get(), &status), "read a file");
  return status.st_size;
}

void resize(const Descriptor& file, std::int64_t size) {
  check(::ftruncate(file.get(), size), "write a file");
}

void replace_file(const fs::path& path, const std::function<void(const Descriptor&)>& fill) {
  const std::string action = "write " + path.string();
  if (struct stat status{}; ::stat(path.c_str(), &status) == 0) {
    if (!S_ISREG(status.st_mode)) throw std::runtime_error("cannot " + action + ": it is not a regular file");
    if (status.st_nlink == 0) {
      fill(Descriptor(check(::open(path.c_str(), O_WRONLY | O_TRUNC | O_CLOEXEC), action)));
      return;
    }
  }
  const fs::path target = fs::weakly_canonical(path);
  const Temporary temporary = temporary_in(target.parent_path());
  try {
    fill(temporary.file);
    check(::fsync(temporary.file.get()), action);
    check(::rename(temporary.path.c_str(), target.c_str()), action);
  } catch (...) {
    ::unlink(temporary.path.c_str());
    throw;
  }
}

}  // namespace waymark::os
