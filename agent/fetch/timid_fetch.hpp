// One anonymous GET. It sends no cookie, credential or referrer, uses no proxy (which would hide the address
// that it reaches), connects to global addresses only, and requests no URL that the screen flags. All of that
// holds for each redirect too. No socket stays open afterwards.
#pragma once

#include <chrono>
#include <functional>
#include <stop_token>
#include <string>

#include "text/url.hpp"

namespace waymark {

struct Response {
  Url url;              // The last that was requested.
  std::string problem;  // In words for the user, without any part of a URL. Empty for a whole answer of 200.
  long status = 0;
  std::chrono::seconds retry_after{};
  std::string content_type;
  std::string body;
  bool noindex = false;  // By a header.
  bool passing = false;  // The problem is of the network or the moment, and not of the page.

  // Whether the site asks to be left alone for a while.
  bool refused() const { return status == 429 || status == 503; }
};

// Whether a URL may be requested, for all that the URL itself says.
bool is_fetchable(const Url& url, bool listed = false);

// Asked before each request, and may wait. Returns why it must not be made, or nothing.
using Gate = std::function<std::string(const Url&)>;

// `listed` tells the screen that a search engine listed `url`. It says nothing of where that redirects.
Response timid_fetch(const Url& url, const Gate& gate, const std::stop_token& stop, bool listed = false);

}  // namespace waymark
