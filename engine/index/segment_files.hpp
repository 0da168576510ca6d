// Where segments are kept. The engine leaves the operating system to whoever implements this.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace waymark {

// Its bytes are aligned for any type, and stay readable after `remove`.
class SegmentFile {
 public:
  virtual ~SegmentFile() = default;
  virtual std::string_view bytes() const = 0;
  // False once something else has changed or removed the file.
  virtual bool intact() const = 0;
  // Lets go of the memory that reading has taken.
  virtual void rest() const = 0;
  virtual void remove() const = 0;
};

// Leaves nothing behind unless it is finished.
class NewSegmentFile {
 public:
  virtual ~NewSegmentFile() = default;
  virtual void append(std::string_view bytes) = 0;
  virtual std::unique_ptr<SegmentFile> finish() = 0;
};

// For several threads.
class SegmentFiles {
 public:
  virtual ~SegmentFiles() = default;
  virtual std::vector<std::unique_ptr<SegmentFile>> open_all() = 0;
  virtual std::unique_ptr<NewSegmentFile> create() = 0;
};

}  // namespace waymark
