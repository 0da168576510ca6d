#include "index/segment_builder.hpp"

#include <absl/strings/ascii.h>
#include <curl/curl.h>

#include <numeric>
#include <ranges>

#include "base/bytes.hpp"
#include "text/words.hpp"

namespace waymark {
namespace {

constexpr std::size_t kMaxPositions = std::size_t{6} << 20;
constexpr std::size_t kMaxWords = std::size_t{300} << 10;
constexpr std::uint32_t kMaxUrlWords = 32;
constexpr std::uint32_t kPositionsPerSignpost = 32;

std::uint32_t size_of(const auto& container) { return static_cast<std::uint32_t>(container.size()); }

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (const auto piece : std::views::split(text, separator)) {
    if (!piece.empty()) pieces.emplace_back(piece.begin(), piece.end());
  }
  return pieces;
}

std::uint32_t number_in(absl::flat_hash_map<std::string, std::uint32_t>& numbers, const std::string& key) {
  return numbers.try_emplace(key, size_of(numbers)).first->second;
}

auto sorted(const absl::flat_hash_map<std::string, std::uint32_t>& numbers) {
  std::vector<std::pair<std::string_view, std::uint32_t>> entries(numbers.begin(), numbers.end());
  std::ranges::sort(entries, {}, [](const auto& entry) { return entry.first; });
  return entries;
}

std::string_view without_scheme(std::string_view url) {
  url.remove_prefix(url.find("://") + 3);
  return url.substr(url.starts_with("www.") ? 4 : 0);
}

std::string percent_decoded(std::string_view text) {
  int size = 0;
  const std::unique_ptr<char, decltype(&curl_free)> decoded(
      curl_easy_unescape(nullptr, text.data(), static_cast<int>(text.size()), &size), curl_free);
  return {decoded.get(), static_cast<std::size_t>(size)};
}

IndexTerms site_terms(std::string_view url) {
  const std::string_view host =
      url.substr(0, url.find_first_of(":/", url.starts_with('[') ? url.find(']') : 0));
  const std::string_view path = url.substr(0, url.find_first_of("?#")).substr(url.find('/'));
  IndexTerms terms{site_term(host)};
  for (std::size_t dot = 0; (dot = host.find('.', dot)) != std::string_view::npos;)
    terms.push_back(site_term(host.substr(++dot)));
  std::string site(host);
  int folders = 0;
  for (const std::string_view folder : split(path, '/')) {
    if (++folders > kSiteFolders) break;
    terms.push_back(site_term(site.append("/").append(folder)));
  }
  terms.erase(std::remove_if(terms.begin(), terms.end(),
                             [](const std::string& term) { return term.size() > kMaxKeyBytes; }),
              terms.end());
  return terms;
}

// Finds the page of a place in the stream.
class PageFinder {
 public:
  explicit PageFinder(std::span<const std::uint32_t> starts) : starts_(starts) {
    for (std::uint32_t place = 0; place < starts.back(); place += kPositionsPerSignpost) {
      signposts_.push_back(from(signposts_.empty() ? 0 : signposts_.back(), place));
    }
  }

  void gather(std::span<const std::uint32_t> places, PlainPostings& postings) const {
    postings.positions.resize(places.size());
    for (std::size_t index = 0; index < places.size();) {
      const std::uint32_t page = from(signposts_[places[index] / kPositionsPerSignpost], places[index]);
      const std::size_t first = index;
      for (; index < places.size() && places[index] < starts_[page + 1]; ++index) {
        postings.positions[index] = places[index] - starts_[page];
      }
      postings.pages.push_back(page);
      postings.counts.push_back(static_cast<std::uint32_t>(index - first));
    }
  }

 private:
  std::uint32_t from(std::uint32_t page, std::uint32_t place) const {
    while (starts_[page + 1] <= place) ++page;
    return page;
  }

  std::span<const std::uint32_t> starts_;  // And the end of the last.
  std::vector<std::uint32_t> signposts_;
};

}  // namespace

bool SegmentBuilder::full() const { return stream_.size() >= kMaxPositions || meanings_.size() >= kMaxWords; }

void SegmentBuilder::add(const Document& document) {
  const Language language = detect_language(document.text.empty() ? document.title : document.text);
  page_starts_.push_back(size_of(stream_));
  PageFacts& facts = pages_.facts.emplace_back(document.facts);
  std::uint32_t length = 0;
  for (std::uint32_t repeat = 0; repeat < kTitleRepeats; ++repeat) {
    facts.title_words = static_cast<std::uint8_t>(add_text(document.title, language, kMaxTitleWords));
    length += facts.title_words;
  }
  const std::string_view address = without_scheme(document.url);
  // In the first gap, since a low position takes few bits.
  stream_[page_starts_.back() + facts.title_words] = define(site_terms(address));
  facts.url_words = static_cast<std::uint8_t>(add_text(percent_decoded(address), language, kMaxUrlWords));
  length += facts.url_words + add_text(document.text, language);
  for (const std::string_view line : split(document.keywords, '\n')) length += add_text(line, language);
  facts.norm = norm_of(length);
  pages_.words += length;
}

// Returns how many words it has.
std::uint32_t SegmentBuilder::add_text(std::string_view text, Language language, std::uint32_t max_words) {
  Numbers& known = words_[static_cast<std::size_t>(language)];
  WordScanner scanner(text);
  std::uint32_t count = 0;
  for (std::optional<Word> word; count < max_words && (word = scanner.next()); ++count) {
    const absl::string_view key(word->begin(), word->pair().size());
    auto found = known.find(key);
    if (found == known.end()) found = known.emplace(key, analyse(*word, language)).first;
    stream_.push_back(found->second);
  }
  stream_.push_back(0);
  return count;
}

SegmentBuilder::WordNumber SegmentBuilder::analyse(const Word& word, Language language) {
  IndexTerms terms;
  const auto add = [&](std::string_view text) {
    const std::string folded = fold(text);
    add_page_terms(folded, language, terms);
    if (absl::ascii_isdigit(text.front())) {
      // So 3.11 finds 3.11.2.
      for (std::size_t dot = 0; (dot = folded.find('.', dot + 1)) != std::string::npos;)
        add_page_terms(folded.substr(0, dot), language, terms);
    } else if (!word.unspaced) {
      word_spellings_.push_back(number_in(spellings_, strip_accents(folded)));
    }
  };
  add(word.text);
  if (!word.next.empty()) add(word.pair());
  if (!word.unspaced) std::ranges::for_each(identifier_parts(word.text), add);
  return define(terms);
}

SegmentBuilder::WordNumber SegmentBuilder::define(const IndexTerms& terms) {
  for (const std::string& term : terms) word_terms_.push_back(number_in(terms_, term));
  meanings_.push_back({size_of(word_terms_), size_of(word_spellings_)});
  return size_of(meanings_) - 2;
}

std::shared_ptr<const Segment> SegmentBuilder::finish(SegmentFiles& files) && {
  words_ = {};
  page_starts_.push_back(size_of(stream_));
  std::vector<std::uint32_t> word_counts(meanings_.size() - 1);
  for (const WordNumber word : stream_) ++word_counts[word];
  std::vector<std::uint32_t> term_counts(terms_.size());
  std::vector<std::uint32_t> spelling_counts(spellings_.size());
  for (WordNumber word = 0; word < word_counts.size(); ++word) {
    for (auto at = meanings_[word].terms; at < meanings_[word + 1].terms; ++at)
      term_counts[word_terms_[at]] += word_counts[word];
    for (auto at = meanings_[word].spellings; at < meanings_[word + 1].spellings; ++at) {
      spelling_counts[word_spellings_[at]] += word_counts[word];
    }
  }

  std::vector<std::uint32_t> ends(terms_.size());  // They start as the starts.
  std::exclusive_scan(term_counts.begin(), term_counts.end(), ends.begin(), 0U);
  const auto places = std::make_unique_for_overwrite<std::uint32_t[]>(ends.back() + term_counts.back());
  for (std::uint32_t place = 0; place < stream_.size(); ++place) {
    const WordNumber word = stream_[place];
    for (auto at = meanings_[word].terms, end = meanings_[word + 1].terms; at < end; ++at)
      places[ends[word_terms_[at]]++] = place;
  }

  const PageFinder finder(page_starts_);
  SegmentWriter writer(files, std::move(pages_));
  PlainPostings postings;
  for (const auto& [term, number] : sorted(terms_)) {
    finder.gather({&places[ends[number] - term_counts[number]], term_counts[number]}, postings);
    writer.add_term(term, postings);
  }
  for (const auto& [word, number] : sorted(spellings_)) writer.add_spelling(word, spelling_counts[number]);
  return std::move(writer).finish();
}

}  // namespace waymark
