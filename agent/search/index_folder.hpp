// Keeps segments as files in one folder. They are not synced: a checksum tells a torn one, which is then
// rebuilt.
#pragma once

#include <filesystem>

#include "index/segment_files.hpp"

namespace waymark {

class IndexFolder final : public SegmentFiles {
 public:
  explicit IndexFolder(std::filesystem::path folder);

  std::vector<std::unique_ptr<SegmentFile>> open_all() override;
  std::unique_ptr<NewSegmentFile> create() override;

 private:
  void prepare() const;

  std::filesystem::path folder_;
};

}  // namespace waymark
