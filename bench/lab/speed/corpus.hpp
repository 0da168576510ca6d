#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace waymark::lab {

struct Corpus {
  std::vector<std::filesystem::path> page_files;
  std::filesystem::path game_queries;  // Need not exist.
};

// From a folder of *.jsonl[.gz], or one such file.
Corpus find_corpus(const std::filesystem::path& path);

// Grows the pages, unless they are there already, in a folder under `root` that is named for all that they
// depend on. Returns the spool.
std::filesystem::path spool_corpus(const Corpus& corpus, std::size_t pages, std::uint64_t seed,
                                   const std::filesystem::path& root);

}  // namespace waymark::lab
