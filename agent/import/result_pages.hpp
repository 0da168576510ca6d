// What a search engine's URLs say by themselves.
#pragma once

#include <optional>

#include "activity/event.hpp"

namespace waymark {

// The engine and query, if this is a result page.
std::optional<Search> search_at(const Url& url);

// Where it leads, if this is an engine's wrapper around a link.
std::optional<Url> wrapped_target(const Url& url);

}  // namespace waymark
