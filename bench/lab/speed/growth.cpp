#include "lab/speed/growth.hpp"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <random>

#include "lab/speed/fresh_words.hpp"

namespace waymark::lab {
namespace {

// A paragraph comes from the model page itself, or with these odds from one more level up the tree.
constexpr double kLeaveModel = 0.7;
constexpr double kClimb = 0.25;
constexpr std::size_t kFewestNeighbours = 8;

// Pages that are adjacent in URL order, as those under one folder are.
struct Topic {
  std::size_t first;
  std::size_t end;
};

std::string_view folder_of(std::string_view url) {
  if (url.ends_with('/')) url.remove_suffix(1);
  return url.substr(0, url.rfind('/') + 1);
}

class PageMaker {
 public:
  PageMaker(const std::vector<CorpusPage>& real, std::mt19937_64& random) : random_(random) {
    for (const CorpusPage& page : real) {
      pages_.push_back(&page);
      urls_.insert(page.url);
    }
    std::ranges::stable_sort(pages_, {}, &CorpusPage::url);
    for (const CorpusPage* page : pages_) {
      for (const absl::string_view paragraph : absl::StrSplit(page->text, "\n\n"))
        paragraphs_.emplace_back(paragraph.data(), paragraph.size());
      paragraph_starts_.push_back(paragraphs_.size());
    }
  }

  CorpusPage make() {
    const std::size_t index = between(0, pages_.size());
    const CorpusPage& model = *pages_[index];
    const std::vector<Topic> topics = topics_around(index);
    std::string title = mix_titles(model.title, pages_[between(topics[1].first, topics[1].end)]->title);
    return {unused_url(folder_of(model.url), title), std::move(title), mix_text(topics, model.text.size())};
  }

 private:
  std::size_t between(std::size_t first, std::size_t end) { return first + random_() % (end - first); }
  bool chance(double odds) { return std::bernoulli_distribution(odds)(random_); }

  // The page alone, then ever wider folders, then everything.
  std::vector<Topic> topics_around(std::size_t index) const {
    std::vector<Topic> topics{{index, index + 1}};
    for (std::string_view folder = folder_of(pages_[index]->url); !folder.empty();
         folder = folder_of(folder)) {
      const auto under = std::ranges::equal_range(pages_, folder, {}, [&](const CorpusPage* page) {
        return std::string_view(page->url).substr(0, folder.size());
      });
      const auto first = static_cast<std::size_t>(under.begin() - pages_.begin());
      if (under.size() >= kFewestNeighbours) topics.push_back({first, first + under.size()});
    }
    topics.push_back({0, pages_.size()});
    return topics;
  }

  std::string mix_text(const std::vector<Topic>& topics, std::size_t length) {
    std::string text;
    while (text.size() < length) {
      std::size_t level = 0;
      while (level + 1 < topics.size() && chance(level == 0 ? kLeaveModel : kClimb)) ++level;
      text +=
          paragraphs_[between(paragraph_starts_[topics[level].first], paragraph_starts_[topics[level].end])];
      text += "\n\n";
    }
    text.resize(std::min(text.find_first_of(" \n", length), text.size()));
    return text;
  }

  std::string mix_titles(const std::string& first, const std::string& second) {
    std::vector<std::string> words = absl::StrSplit(first, ' ');
    const std::vector<std::string> others = absl::StrSplit(second, ' ');
    words.resize(1 + between(0, words.size()));
    words.insert(words.end(), others.begin() + static_cast<long>(between(0, others.size())), others.end());
    return absl::StrJoin(words, " ");
  }

  // Numbered only on a clash: a serial number in each would add a word to the vocabulary for every page.
  std::string unused_url(std::string_view folder, std::string slug) {
    std::ranges::replace_if(slug, [](char letter) { return !absl::ascii_isalnum(letter); }, '-');
    std::string url = std::string(folder) + slug;
    while (!urls_.insert(url).second) url += '-' + std::to_string(between(0, 1000));
    return url;
  }

  std::mt19937_64& random_;
  std::vector<const CorpusPage*> pages_;
  std::vector<std::string_view> paragraphs_;
  std::vector<std::size_t> paragraph_starts_{0};
  absl::flat_hash_set<std::string> urls_;
};

}  // namespace

Growth grow_pages(std::vector<CorpusPage> real, std::size_t count, std::uint64_t seed,
                  const PageVisitor& visit) {
  std::mt19937_64 random(seed);
  std::ranges::shuffle(real, random);
  real.resize(std::min(real.size(), count));
  FreshWords fresh(real);
  PageMaker maker(real, random);
  for (std::size_t left = count, real_left = real.size(); left > 0; --left) {
    if (random() % left < real_left) {
      visit(real[--real_left]);
    } else {
      CorpusPage page = maker.make();
      fresh.sprinkle(page.text, random);
      visit(page);
    }
  }
  return {fresh.heaps_exponent(), fresh.vocabulary()};
}

}  // namespace waymark::lab
