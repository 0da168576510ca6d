#include "lab/speed/corpus.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "lab/data_set.hpp"
#include "lab/speed/growth.hpp"

namespace waymark::lab {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kGameQueries = "benchmark-game-queries.jsonl";

std::vector<CorpusPage> read_pages(const Corpus& corpus) {
  std::vector<CorpusPage> pages;
  for (const fs::path& file : corpus.page_files) {
    each_json_line(file, [&](const JsonValue& line) {
      pages.push_back({std::string(line["url"].text()), std::string(line.text_or("title")),
                       std::string(line["text"].text())});
    });
  }
  if (pages.empty()) throw std::invalid_argument("the corpus has no pages");
  return pages;
}

}  // namespace

Corpus find_corpus(const fs::path& path) {
  if (!fs::is_directory(path)) return {{path}, path.parent_path() / kGameQueries};
  Corpus corpus{{}, path / kGameQueries};
  for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
    const std::string name = entry.path().filename();
    if (name != kGameQueries && (name.ends_with(".jsonl") || name.ends_with(".jsonl.gz")))
      corpus.page_files.push_back(entry.path());
  }
  std::ranges::sort(corpus.page_files);
  return corpus;
}

fs::path spool_corpus(const Corpus& corpus, std::size_t pages, std::uint64_t seed, const fs::path& root) {
  std::uintmax_t bytes = 0;
  for (const fs::path& file : corpus.page_files) bytes += fs::file_size(file);
  const fs::path folder = root / fmt::format("{}-pages-seed-{}-from-{}-bytes", pages, seed, bytes);
  fs::path spool = folder / "pages";
  if (fs::exists(spool)) return spool;

  fs::create_directories(folder);
  const fs::path draft = folder / "pages.draft";
  std::ofstream file = create_file(draft);
  const Growth growth =
      grow_pages(read_pages(corpus), pages, seed, [&](const CorpusPage& page) { spool_page(file, page); });
  file.close();
  fs::rename(draft, spool);
  fmt::print(stderr, "{} pages: {} MB, {} different words, Heaps' exponent {:.2f}\n", pages,
             fs::file_size(spool) / 1'000'000, growth.vocabulary, growth.heaps_exponent);
  return spool;
}

}  // namespace waymark::lab
