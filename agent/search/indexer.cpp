#include "search/indexer.hpp"

#include "daemon/worker.hpp"
#include "index/index.hpp"
#include "os/resources.hpp"
#include "search/index_folder.hpp"
#include "search/search.hpp"

namespace waymark {
namespace {

// After so long without a change the index is put in its best order, and without a search memory is given
// back.
constexpr std::chrono::seconds kQuiet{1};
constexpr std::chrono::seconds kIdle{5};

// A connection of its own, so that it waits for no other.
struct Reader {
  explicit Reader(const std::filesystem::path& folder) : db(folder / "waymark.db", Database::Access::read) {
    // Mapped, all the text that it has ever read would count as this process's memory.
    db.run("PRAGMA mmap_size = 0");
  }

  Database db;
  StoredPages pages{db};
};

}  // namespace

class Indexer::State {
 public:
  State(SharedProfile& profile, const std::filesystem::path& folder)
      : profile_(profile),
        files_(folder / "index"),
        index_(files_, day_of(wall_clock())),
        following_(folder),
        tending_(folder),
        searching_(folder),
        tender_([this](const std::stop_token& /*stop*/) { return tend(); }),
        follower([this](const std::stop_token& /*stop*/) {
          catch_up();
          return std::nullopt;
        }) {
    follower.wake();
  }

  void catch_up() {
    const std::scoped_lock turn(following_turn_);
    const Changes changes = take_changes();
    bool opened = ready();
    try {
      if (!opened) {
        open_ = false;
        index_.open(following_.pages);
        opened = true;
      }
      index_.follow(following_.pages, changes.retired);
      set_failure("");
    } catch (const std::exception& error) {
      set_failure(error.what());
      if (!opened && !changes.purged.empty()) throw;
      if (!opened) return;
    }
    open_ = true;
    if (!changes.purged.empty()) {
      index_.purge(changes.purged);
      profile_.lock()->db().run("DELETE FROM purges WHERE id <= ?", changes.last_purge);
    }
    changed_ = true;
    tender_.wake();
  }

  bool ready() const { return open_ && index_.intact(); }

  Found search(const SearchRequest& request, std::size_t offset) {
    if (!ready() || !failure().empty()) catch_up();
    const std::string failed = failure();
    if (!open_) throw std::runtime_error("cannot build the index: " + failed);
    const std::shared_ptr<const Snapshot> snapshot = index_.snapshot(day_of(request.now));
    const std::scoped_lock turn(searching_turn_);
    Found found;
    searching_.db.snapshot([&] { found = search_pages(*snapshot, searching_.pages, request, offset); });
    used_ = true;
    if (resting_.exchange(false)) tender_.wake();
    if (!failed.empty()) found.notes.push_back("The latest pages are not in the index: " + failed + ".");
    return found;
  }

 private:
  struct Changes {
    std::vector<PageId> retired;
    std::vector<PageKey> purged;
    std::int64_t last_purge = 0;
  };

  Changes take_changes() {
    const auto profile = profile_.lock();
    Changes changes;
    profile->db().each<std::int64_t, PageKey>("SELECT id, page FROM purges ORDER BY id",
                                              [&](std::int64_t id, PageKey page) {
                                                changes.purged.push_back(page);
                                                changes.last_purge = id;
                                              });
    changes.retired = profile->take_retired();
    return changes;
  }

  Worker::Due tend() {
    resting_ = false;
    const Pace pace = changed_.exchange(false) ? Pace::busy : Pace::rest;
    os::lower_thread_priority();
    while (open_ && index_.tend(tending_.pages, pace) && (pace == Pace::busy || !changed_)) {
    }
    if (pace == Pace::busy) return wall_clock() + kQuiet;
    if (used_.exchange(false)) return wall_clock() + kIdle;
    resting_ = true;
    const std::shared_ptr<const Snapshot> snapshot = index_.snapshot(day_of(wall_clock()));
    for (const Part& part : snapshot->parts) part.segment->file().rest();
    os::release_free_memory();
    return std::nullopt;
  }

  std::string failure() const {
    const std::scoped_lock lock(failure_guard_);
    return failure_;
  }

  void set_failure(std::string failure) {
    const std::scoped_lock lock(failure_guard_);
    failure_ = std::move(failure);
  }

  SharedProfile& profile_;
  IndexFolder files_;
  Index index_;
  std::atomic<bool> open_ = false;
  std::atomic<bool> changed_ = false;
  std::atomic<bool> used_ = false;
  std::atomic<bool> resting_ = false;
  mutable std::mutex failure_guard_;
  std::string failure_;

  std::mutex following_turn_;
  Reader following_;
  Reader tending_;
  std::mutex searching_turn_;
  Reader searching_;
  Worker tender_;

 public:
  Worker follower;
};

Indexer::Indexer(SharedProfile& profile, const std::filesystem::path& folder)
    : state_(std::make_unique<State>(profile, folder)) {}
Indexer::~Indexer() = default;

void Indexer::catch_up() { state_->catch_up(); }
void Indexer::nudge() { state_->follower.wake(); }
bool Indexer::ready() const { return state_->ready(); }
Found Indexer::search(const SearchRequest& request, std::size_t offset) {
  return state_->search(request, offset);
}

}  // namespace waymark
