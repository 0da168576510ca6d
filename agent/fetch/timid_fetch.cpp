#include "fetch/timid_fetch.hpp"

#include <curl/curl.h>

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <vector>

#include "extract/pdf.hpp"
#include "fetch/global_address.hpp"
#include "privacy/screen.hpp"
#include "schemas/embedded.hpp"

namespace waymark {
namespace {

constexpr int kMaxRedirects = 5;
constexpr long kConnectSeconds = 15;
constexpr long kRequestSeconds = 60;
constexpr long kOk = 200;
constexpr long kFirstServerError = 500;
constexpr std::size_t kMaxTextBodyBytes = std::size_t{8} << 20;

struct Transfer {
  CURL* handle = nullptr;
  std::stop_token stop;
  std::string body;
  bool refused_address = false;
  bool opened_socket = false;
  bool too_large = false;
};

long status_of(CURL* handle) {
  long status = 0;
  curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
  return status;
}

std::string text_of(CURL* handle, CURLINFO which) {
  const char* text = nullptr;
  curl_easy_getinfo(handle, which, &text);
  return text == nullptr ? "" : text;
}

// libcurl calls this with the very address that it is about to connect to, so a name cannot change its answer
// between the check and the connection.
curl_socket_t open_if_global(void* data, curlsocktype /*purpose*/, curl_sockaddr* target) {
  Transfer& transfer = *static_cast<Transfer*>(data);
  const std::optional<os::IpAddress> address = os::ip_address_of(target->addr);
  if (!address || !is_global(*address)) {
    transfer.refused_address = true;
    return CURL_SOCKET_BAD;
  }
  transfer.opened_socket = true;
  return os::open_socket(target->family, target->socktype, target->protocol);
}

// Takes the body after decompression.
std::size_t take_bytes(char* bytes, std::size_t /*one*/, std::size_t count, void* data) {
  Transfer& transfer = *static_cast<Transfer*>(data);
  if (status_of(transfer.handle) != kOk) return CURL_WRITEFUNC_ERROR;
  transfer.body.append(bytes, count);
  transfer.too_large = transfer.body.size() > (is_pdf(transfer.body) ? kMaxPdfBytes : kMaxTextBodyBytes);
  return transfer.too_large ? CURL_WRITEFUNC_ERROR : count;
}

int is_stopped(void* data, curl_off_t /*to_get*/, curl_off_t /*got*/, curl_off_t /*to_send*/,
               curl_off_t /*sent*/) {
  return static_cast<Transfer*>(data)->stop.stop_requested() ? 1 : 0;
}

void configure(Transfer& transfer, const Url& url) {
  // An option that did not take could be a guard.
  const auto set = [&](CURLoption option, auto value) {
    if (const CURLcode error = curl_easy_setopt(transfer.handle, option, value); error != CURLE_OK)
      throw std::runtime_error(curl_easy_strerror(error));
  };
  set(CURLOPT_URL, url.text().c_str());
  set(CURLOPT_PROTOCOLS_STR, "http,https");
  set(CURLOPT_PROXY, "");
  set(CURLOPT_USERAGENT, std::string("Waymark/").append(schemas::kVersion).c_str());
  set(CURLOPT_ACCEPT_ENCODING, "");
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
  set(CURLOPT_TIMEOUT, kRequestSeconds);
  set(CURLOPT_OPENSOCKETFUNCTION, open_if_global);
  set(CURLOPT_OPENSOCKETDATA, &transfer);
  set(CURLOPT_WRITEFUNCTION, take_bytes);
  set(CURLOPT_WRITEDATA, &transfer);
  set(CURLOPT_NOPROGRESS, 0L);
  set(CURLOPT_XFERINFOFUNCTION, is_stopped);
  set(CURLOPT_XFERINFODATA, &transfer);
}

std::string problem_of(const Transfer& transfer, CURLcode error, long status) {
  if (transfer.refused_address && !transfer.opened_socket) return "its address is not a public one";
  if (transfer.too_large) return "it is too large";
  if (status != 0 && status != kOk) return "the site answered " + std::to_string(status);
  return error == CURLE_OK ? "" : curl_easy_strerror(error);
}

std::vector<std::string> header_values(CURL* handle, const char* name) {
  std::vector<std::string> values;
  for (curl_header* header = nullptr;
       curl_easy_header(handle, name, values.size(), CURLH_HEADER, -1, &header) == CURLHE_OK;) {
    values.emplace_back(header->value);
  }
  return values;
}

bool is_passing(const Transfer& transfer, CURLcode error, const Response& response) {
  if (transfer.too_large || (transfer.refused_address && !transfer.opened_socket)) return false;
  if (response.status == 0 || response.status == kOk) return error != CURLE_OK;
  return response.refused() || response.status >= kFirstServerError;
}

// Returns where the answer redirects to, if it does.
std::string request(const std::stop_token& stop, Response& response) {
  static const CURLcode initialized = curl_global_init(CURL_GLOBAL_DEFAULT);
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle(curl_easy_init(), curl_easy_cleanup);
  if (initialized != CURLE_OK || !handle) throw std::runtime_error("libcurl does not start");
  Transfer transfer{handle.get(), stop};
  configure(transfer, response.url);
  const CURLcode error = curl_easy_perform(handle.get());
  curl_off_t retry_after = 0;
  curl_easy_getinfo(handle.get(), CURLINFO_RETRY_AFTER, &retry_after);
  response.retry_after = std::chrono::seconds(retry_after);
  response.status = status_of(handle.get());
  response.problem = problem_of(transfer, error, response.status);
  response.content_type = text_of(handle.get(), CURLINFO_CONTENT_TYPE);
  response.body = std::move(transfer.body);
  response.noindex = std::ranges::any_of(header_values(handle.get(), "X-Robots-Tag"), says_noindex);
  response.passing = is_passing(transfer, error, response);
  const std::vector<std::string> locations = header_values(handle.get(), "Location");
  return response.status / 100 == 3 && !locations.empty() ? locations.front() : "";
}

std::optional<Url> resolve(const Url& base, const std::string& reference) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> url(curl_url(), curl_url_cleanup);
  char* text = nullptr;
  if (curl_url_set(url.get(), CURLUPART_URL, base.text().c_str(), 0) != CURLUE_OK ||
      curl_url_set(url.get(), CURLUPART_URL, reference.c_str(), CURLU_ALLOW_SPACE) != CURLUE_OK ||
      curl_url_get(url.get(), CURLUPART_URL, &text, 0) != CURLUE_OK) {
    return std::nullopt;
  }
  const std::unique_ptr<char, decltype(&curl_free)> owner(text, curl_free);
  return parse_url(text);
}

}  // namespace

// A route chooses what a script shows, and the server knows nothing of it.
bool is_fetchable(const Url& url, bool listed) {
  return url.fragment.empty() && screen("", url, "", false, listed).empty();
}

Response timid_fetch(const Url& url, const Gate& gate, const std::stop_token& stop, bool listed) {
  Url next = url;
  for (int redirects = 0; redirects <= kMaxRedirects; ++redirects) {
    Response response{.url = next};
    if (!is_fetchable(next, listed && redirects == 0))
      return {next, redirects == 0 ? "its URL looks private" : "it redirects to a URL that looks private"};
    response.problem = gate(next);
    if (!response.problem.empty()) return response;
    const std::string location = request(stop, response);
    if (location.empty()) return response;
    std::optional<Url> target = resolve(next, location);
    if (!target) return {next, "it redirects to something that is not a web page"};
    next = *std::move(target);
  }
  return {next, "it redirects too often"};
}

}  // namespace waymark
