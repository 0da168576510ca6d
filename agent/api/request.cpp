#include "api/request.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "api/methods.hpp"
#include "schemas/embedded.hpp"
#include "text/clean.hpp"

namespace waymark {
namespace {

enum Code : std::int16_t {
  kParseError = -32700,
  kInvalidRequest = -32600,
  kNoSuchMethod = -32601,
  kInvalidParams = -32602,
  kServerError = -32000,
};

constexpr std::size_t kMaxBatch = 1000;
constexpr std::size_t kMaxIdBytes = 1024;
constexpr std::string_view kNotificationStart = R"({"jsonrpc":"2.0","method":)";

std::string reply(std::string_view id, std::string_view key, const Json& value) {
  return fmt::format(R"({{"jsonrpc":"2.0","id":{},"{}":{}}})", id, key, to_text(value));
}

std::string failure(std::string_view id, Code code, const std::string& message) {
  return reply(id, "error", {{"code", code}, {"message", message}});
}

// A misspelt parameter would otherwise be taken for an absent one.
void check_names(std::string_view method, const JsonValue& params) {
  static const JsonDocument schema(schemas::kApi);
  static const auto names = [] {
    std::map<std::string_view, std::vector<std::string_view>> all;
    const JsonValue methods = schema.root()["properties"];
    for (const std::string_view name : methods.keys()) {
      const std::optional<JsonValue> known = methods[name]["properties"]["params"].find("properties");
      all[name] = known ? known->keys() : std::vector<std::string_view>();
    }
    return all;
  }();
  const std::vector<std::string_view>& known = names.at(method);
  for (const std::string_view key : params.keys()) {
    if (std::ranges::find(known, key) != known.end()) continue;
    throw std::invalid_argument(fmt::format("{} has no parameter \"{}\"; it takes {{{}}}", method,
                                            clean_text(key, kMaxNameBytes), fmt::join(known, ", ")));
  }
}

std::string call(const JsonValue& message, const std::string& id, Agent& agent, Client& client) try {
  static const JsonDocument no_params("{}");
  const std::string_view name = message["method"].text();
  const Method* method = find_method(name);
  if (method == nullptr) {
    return failure(id, kNoSuchMethod,
                   fmt::format("there is no method \"{}\"", clean_text(name, kMaxNameBytes)));
  }
  JsonValue params = message.find("params").value_or(no_params.root());
  if (params.is_array() && params.dump() == "[]") params = no_params.root();
  check_names(name, params);
  return reply(id, "result", method->run({agent, client, params.as_root()}));
} catch (const std::invalid_argument& error) {
  return failure(id, kInvalidParams, error.what());
} catch (const std::exception& error) {
  return failure(id, kServerError, error.what());
}

std::string answer_one(const JsonValue& message, Agent& agent, Client& client) {
  std::string id = "null";
  try {
    if (const std::optional<JsonValue> given = message.find("id")) {
      if (!given->is_text() && !given->is_number()) given->reject("must be a string or a number");
      if (given->dump().size() > kMaxIdBytes) given->reject("is over the limit of 1,024 bytes");
      id = given->dump();
    }
    if (message.text_or("jsonrpc", "2.0") != "2.0") message["jsonrpc"].reject("must be \"2.0\"");
    static_cast<void>(message["method"].text());
  } catch (const std::invalid_argument& error) {
    return failure(id, kInvalidRequest, fmt::format("not a JSON-RPC request: {}", error.what()));
  }
  std::string answer = call(message, id, agent, client);
  const std::vector<std::string_view> keys = message.keys();
  return std::ranges::find(keys, "id") == keys.end() ? "" : answer;
}

}  // namespace

std::string notification(std::string_view method, const Json& params) {
  return fmt::format(R"({}"{}","params":{}}})", kNotificationStart, method, to_text(params));
}

bool is_notification(std::string_view message) { return message.starts_with(kNotificationStart); }

Request::Request(std::string_view text) {
  try {
    document_.emplace(text);
  } catch (const std::invalid_argument& error) {
    failure_ = failure("null", kParseError, error.what());
  }
}

Request Request::broken(const std::string& problem) {
  Request request;
  request.failure_ = failure("null", kInvalidRequest, problem);
  return request;
}

std::optional<JsonValue> Request::member(std::string_view key) const {
  return document_ && document_->root().is_object() ? document_->root().find(key) : std::nullopt;
}

std::string Request::refuse(const std::string& problem) const {
  const std::optional<JsonValue> id = member("id");
  return failure(id ? id->dump() : "null", kServerError, problem);
}

bool Request::urgent(const Agent& agent) const {
  const std::optional<JsonValue> name = member("method");
  const Method* method = name && name->is_text() ? find_method(name->text()) : nullptr;
  // A search that waits for the index must not hold up a re-ranking.
  return method != nullptr && method->urgent && (method->run != api::search || agent.indexer.ready());
}

std::string Request::answer(Agent& agent, Client& client) const try {
  if (!document_) return failure_;
  const JsonValue root = document_->root();
  if (!root.is_array()) return answer_one(root, agent, client);
  const std::vector<JsonValue> batch = root.items(kMaxBatch);
  if (batch.empty()) root.reject("is an empty batch");
  std::vector<std::string> answers;
  for (const JsonValue& message : batch) {
    if (std::string one = answer_one(message.as_root(), agent, client); !one.empty())
      answers.push_back(std::move(one));
  }
  return answers.empty() ? "" : fmt::format("[{}]", fmt::join(answers, ","));
} catch (const std::invalid_argument& error) {
  return failure("null", kInvalidRequest, error.what());
}

}  // namespace waymark
