#include "support/shelf.hpp"

namespace waymark::test {
namespace {

using File = MemoryFiles::File;

class OpenFile final : public SegmentFile {
 public:
  OpenFile(MemoryFiles& folder, std::shared_ptr<File> file)
      : folder_(folder), file_(std::move(file)), bytes_(file_->bytes) {
    file_->touched = false;
  }

  std::string_view bytes() const override { return bytes_; }
  bool intact() const override { return !file_->touched; }
  void rest() const override {}
  void remove() const override { folder_.files.remove(file_); }

 private:
  MemoryFiles& folder_;
  std::shared_ptr<File> file_;
  std::string bytes_;
};

class NewFile final : public NewSegmentFile {
 public:
  explicit NewFile(MemoryFiles& folder) : folder_(folder) {}

  void append(std::string_view bytes) override {
    if (bytes.size() > folder_.room) throw std::runtime_error("no space left");
    folder_.room -= bytes.size();
    file_->bytes += bytes;
  }

  std::unique_ptr<SegmentFile> finish() override {
    folder_.files.push_back(file_);
    return std::make_unique<OpenFile>(folder_, file_);
  }

 private:
  MemoryFiles& folder_;
  std::shared_ptr<File> file_ = std::make_shared<File>();
};

}  // namespace

std::vector<std::unique_ptr<SegmentFile>> MemoryFiles::open_all() {
  std::vector<std::unique_ptr<SegmentFile>> opened;
  opened.reserve(files.size());
  for (const auto& file : files) opened.push_back(std::make_unique<OpenFile>(*this, file));
  return opened;
}

std::unique_ptr<NewSegmentFile> MemoryFiles::create() { return std::make_unique<NewFile>(*this); }

bool MemoryFiles::holds(std::string_view bytes) const {
  return std::ranges::any_of(files,
                             [&](const auto& file) { return file->bytes.find(bytes) != std::string::npos; });
}

PageSource::Listing Shelf::list() {
  Listing listing{.highest = highest_};
  for (const auto& [id, page] : pages) listing.pages.emplace_back(id, page.key);
  return listing;
}

void Shelf::each(PageId after, PageId last, const std::function<bool(const Document&)>& visit) {
  for (auto at = pages.upper_bound(after); at != pages.end() && at->first <= last; ++at) {
    const auto& [id, page] = *at;
    PageFacts facts{.key = page.key, .id = id, .merit = page.merit};
    if (!page.visits.empty()) {
      facts.first = minute_number(page.visits.front());
      facts.last = minute_number(page.visits.back());
    }
    if (!visit({facts, page.url, page.title, page.text})) return;
  }
}

PageId Shelf::add(ShelfPage page) {
  highest_ = PageId{static_cast<std::uint32_t>(highest_) + 1};
  if (page.key == PageKey{}) page.key = static_cast<PageKey>(highest_);
  visits_[page.key] = page.visits;
  pages.emplace(highest_, std::move(page));
  return highest_;
}

void Shelf::retire(PageId id) {
  pages.erase(id);
  retired_.push_back(id);
}

void Shelf::follow() { index->follow(*this, std::exchange(retired_, {})); }

void Shelf::restart() {
  retired_.clear();
  index = std::make_unique<Index>(files, day_of(kNow));
  index->open(*this);
}

void Shelf::settle() {
  while (index->tend(*this, Pace::rest)) {
  }
}

Finder& Shelf::find(SearchRequest request) {
  if (request.now == Instant()) request.now = kNow;
  snapshot_ = index->snapshot(day_of(request.now));
  finder_ = std::make_unique<Finder>(*snapshot_, request, [&](PageKey page, Instant after, Instant before) {
    return std::ranges::any_of(visits_[page], [&](Instant time) { return time >= after && time < before; });
  });
  return *finder_;
}

std::vector<PageId> Shelf::ids(const SearchRequest& request) {
  std::vector<PageId> found;
  for (const Hit& hit : find(request).hits()) found.push_back(hit.facts->id);
  return found;
}

}  // namespace waymark::test
