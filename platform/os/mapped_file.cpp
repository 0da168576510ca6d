#include "os/mapped_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace waymark::os {
namespace {

struct stat status_of(const Descriptor& file) {
  struct stat status{};
  check(fstat(file.get(), &status), "examine a file");
  return status;
}

std::int64_t nanoseconds(const timespec& time) { return time.tv_sec * 1'000'000'000 + time.tv_nsec; }

}  // namespace

MappedFile::MappedFile(const std::filesystem::path& path)
    : file_(check(open(path.c_str(), O_RDONLY | O_CLOEXEC), "open " + path.string())) {
  const struct stat status = status_of(file_);
  modified_ = nanoseconds(status.st_mtim);
  if (status.st_size == 0) return;
  const void* start = mmap(nullptr, status.st_size, PROT_READ, MAP_SHARED, file_.get(), 0);
  check(start == MAP_FAILED ? -1 : 0, "map " + path.string());
  bytes_ = {static_cast<const char*>(start), static_cast<std::size_t>(status.st_size)};
}

MappedFile::~MappedFile() {
  if (!bytes_.empty()) munmap(const_cast<char*>(bytes_.data()), bytes_.size());
}

bool MappedFile::unchanged() const {
  const struct stat status = status_of(file_);
  return status.st_size == std::ssize(bytes_) && nanoseconds(status.st_mtim) == modified_;
}

bool MappedFile::linked() const { return status_of(file_).st_nlink > 0; }

void MappedFile::release() const { madvise(const_cast<char*>(bytes_.data()), bytes_.size(), MADV_DONTNEED); }

Descriptor create_file(const std::filesystem::path& path) {
  return Descriptor(check(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR),
                          "create " + path.string()));
}

void write_all(const Descriptor& file, std::string_view bytes) {
  while (!bytes.empty()) {
    const auto written =
        static_cast<int>(write(file.get(), bytes.data(), std::min<std::size_t>(bytes.size(), 1 << 30)));
    bytes.remove_prefix(check(written, "write a file"));
  }
}

}  // namespace waymark::os
