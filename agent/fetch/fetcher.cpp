#include "fetch/fetcher.hpp"

#include <array>
#include <iostream>

#include "fetch/public_copy.hpp"
#include "fetch/schedule.hpp"
#include "privacy/tombstones.hpp"
#include "search/indexer.hpp"

namespace waymark {
namespace {

constexpr std::size_t kHostsAtOnce = 4;
constexpr int kTries = 3;

// One page's fetch. The page may be blocked, hidden or forgotten at any moment, so each step asks again.
class Errand {
 public:
  Errand(SharedProfile& profile, Schedule& schedule, PageKey page, const std::stop_token& stop)
      : profile_(profile), schedule_(schedule), page_(page), stop_(stop) {}

  // False if the page is to be tried again.
  bool run() {
    const std::optional<WantedPage> wanted = still_wanted(*profile_.lock());
    if (!wanted) return true;
    const Response response = timid_fetch(wanted->url, [&](const Url& url) { return objection(url); }, stop_);
    const bool refused = response.refused();
    const int refusals = schedule_.note_answer(response.url.host, refused, response.retry_after);
    if (stop_.stop_requested() || (refused && refusals < kTries)) return false;
    try {
      keep(read_public_copy(response, wanted->url, wanted->title));
    } catch (const NoText& problem) {
      note_failed(profile_.lock()->db(), page_, problem.what(), wall_clock());
    }
    return true;
  }

 private:
  std::optional<WantedPage> still_wanted(Profile& profile) const {
    std::optional<WantedPage> wanted = wanted_page(profile.db(), profile.rules(), page_);
    if (!wanted) note_unwanted(profile.db(), page_);
    return wanted;
  }

  std::string objection(const Url& url) {
    if (!schedule_.await(url.host, stop_)) return "the site asked for a long pause";
    const auto profile = profile_.lock();
    const std::optional<WantedPage> wanted = still_wanted(*profile);
    const bool barred = !wanted || profile->rules().blocks(url.host) ||
                        Tombstones(profile->db()).cover_url(url, wanted->visited);
    return barred ? "it leads to a blocked or forgotten page" : "";
  }

  void keep(const Document& document) {
    PageText text{.title = document.title, .text = pack_text(document.text), .origin = Origin::fetch};
    const auto profile = profile_.lock();
    const std::optional<WantedPage> wanted = still_wanted(*profile);
    if (!wanted) return;
    text.url = wanted->url;
    // It stands for what that visit showed, and is forgotten and expires with it.
    text.time = wanted->visited;
    const bool stored = profile->keep(std::span(&text, 1)).front() == Fate::stored;
    (stored ? note_fetched : note_unwanted)(profile->db(), page_);
  }

  SharedProfile& profile_;
  Schedule& schedule_;
  PageKey page_;
  const std::stop_token& stop_;
};

void log_fault(const std::exception& error) { std::cerr << "fetching: " << error.what() << '\n'; }

}  // namespace

Fetcher::Fetcher(SharedProfile& profile, Indexer& indexer)
    : profile_(profile), indexer_(indexer), schedule_(std::make_unique<Schedule>()) {
  if (is_fetching(profile.lock()->db())) launch();
}

Fetcher::~Fetcher() = default;

void Fetcher::start(const FetchRequest& request) {
  const std::scoped_lock lock(control_);
  thread_ = {};
  {
    const auto profile = profile_.lock();
    end_fetching(profile->db());
    enqueue(profile->db(), profile->rules(), request);
  }
  launch();
}

void Fetcher::stop() {
  const std::scoped_lock lock(control_);
  thread_ = {};
  end_fetching(profile_.lock()->db());
  indexer_.catch_up();
}

void Fetcher::launch() {
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

void Fetcher::run(const std::stop_token& stop) try {
  const std::vector<WaitingPage> pages = waiting_pages(profile_.lock()->db());
  schedule_->reset(pages);
  // A fault, such as a full disk, ends the run and leaves the rest waiting.
  std::stop_source ended;
  const std::stop_callback on_stop(stop, [&] { ended.request_stop(); });
  const auto work = [&, token = ended.get_token()] {
    while (const std::optional<WaitingPage> page = schedule_->take(token)) {
      bool done = false;
      try {
        done = Errand(profile_, *schedule_, page->page, token).run();
        indexer_.nudge();
      } catch (const std::exception& error) {
        log_fault(error);
        ended.request_stop();
      }
      schedule_->release(*page, !done);
    }
  };
  {
    std::array<std::jthread, kHostsAtOnce> workers;
    for (std::jthread& worker : workers) worker = std::jthread(work);
  }
  schedule_->reset({});
  if (stop.stop_requested()) return;
  indexer_.catch_up();
  end_fetching(profile_.lock()->db());
} catch (const std::exception& error) {
  log_fault(error);
}

}  // namespace waymark
