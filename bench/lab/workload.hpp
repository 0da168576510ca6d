// Marks and searches grown from a log of real queries, each as popular as it is in the log.
#pragma once

#include <filesystem>
#include <random>
#include <string>
#include <vector>

#include "api/json.hpp"
#include "pool/content.hpp"

namespace waymark::lab {

class Workload {
 public:
  Workload(const std::vector<std::filesystem::path>& logs, std::uint64_t seed);

  // Half are worded as in the log; the rest lose a word, gain one of the log's, or both. Each is on one of
  // the query's 30 pages, the first ones more often. Every tenth page is a hub that other queries share.
  Mark mark();

  // The parameters of `rerank`: a query as it is in the log, with ten of its pages and their titles and
  // snippets.
  Json search();

  std::size_t below(std::size_t bound) { return random_() % bound; }
  std::size_t log_size() const { return queries_.size(); }

 private:
  std::string reword(const std::string& query);

  std::mt19937_64 random_;
  std::vector<std::string> queries_;
  std::vector<std::string> words_;
};

}  // namespace waymark::lab
