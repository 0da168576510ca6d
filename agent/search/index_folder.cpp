#include "search/index_folder.hpp"

#include "base/bytes.hpp"
#include "os/mapped_file.hpp"

namespace waymark {
namespace {

namespace fs = std::filesystem;

constexpr const char* kExtension = ".segment";

void remove_quietly(const fs::path& path) {
  std::error_code ignored;
  fs::remove(path, ignored);
}

class MappedSegment final : public SegmentFile {
 public:
  explicit MappedSegment(fs::path path) : path_(std::move(path)), file_(path_) {}

  std::string_view bytes() const override { return file_.bytes(); }
  bool intact() const override { return file_.unchanged() && (file_.linked() || removed_); }
  void rest() const override { file_.release(); }
  void remove() const override {
    removed_ = true;
    fs::remove(path_);
  }

 private:
  fs::path path_;
  os::MappedFile file_;
  mutable std::atomic<bool> removed_ = false;
};

class NewSegment final : public NewSegmentFile {
 public:
  explicit NewSegment(fs::path path) : path_(std::move(path)), file_(os::create_file(path_)) {}
  ~NewSegment() override {
    if (!finished_) remove_quietly(path_);
  }

  void append(std::string_view bytes) override { os::write_all(file_, bytes); }

  std::unique_ptr<SegmentFile> finish() override {
    auto mapped = std::make_unique<MappedSegment>(path_);
    finished_ = true;
    return mapped;
  }

 private:
  fs::path path_;
  os::Descriptor file_;
  bool finished_ = false;
};

}  // namespace

// A folder restored from a backup may be open to others, or closed to its owner.
IndexFolder::IndexFolder(fs::path folder) : folder_(std::move(folder)) {
  std::error_code absent;
  fs::permissions(folder_, fs::perms::owner_all, absent);
}

void IndexFolder::prepare() const {
  if (fs::is_directory(folder_)) return;
  fs::remove(folder_);
  if (fs::create_directory(folder_)) fs::permissions(folder_, fs::perms::owner_all);
}

std::vector<std::unique_ptr<SegmentFile>> IndexFolder::open_all() {
  prepare();
  std::vector<std::unique_ptr<SegmentFile>> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    if (entry.path().extension() != kExtension) continue;
    try {
      files.push_back(std::make_unique<MappedSegment>(entry.path()));
    } catch (const std::system_error&) {
      remove_quietly(entry.path());
    }
  }
  return files;
}

std::unique_ptr<NewSegmentFile> IndexFolder::create() {
  prepare();
  return std::make_unique<NewSegment>(folder_ / (to_hex(view(draw<8>(system_random()))) + kExtension));
}

}  // namespace waymark
