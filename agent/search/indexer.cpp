#include "search/indexer.hpp"

namespace waymark {

Indexer::Indexer(SharedProfile& /*profile*/, const std::filesystem::path& /*folder*/) {}
void Indexer::catch_up() {}
void Indexer::nudge() {}

}  // namespace waymark
