// A search of what one has read, as the user sees it.
#pragma once

#include "pages/stored_pages.hpp"
#include "search/snippet.hpp"

namespace waymark {

struct FoundPage {
  std::string url;
  Highlighted title;
  Highlighted snippet;
  float score = 0;
  Instant last;  // As in StoredPage.
};

struct Found {
  std::vector<FoundPage> pages;
  std::string
      suggestion;  // The query respelt, if it has words that no page has and there are some like them.
  std::vector<std::string> notes;
};

// Leaves out the first `offset` of the request's pages.
Found search_pages(const Snapshot& index, StoredPages& pages, const SearchRequest& request,
                   std::size_t offset);

}  // namespace waymark
