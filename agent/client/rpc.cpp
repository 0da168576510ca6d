#include "client/rpc.hpp"

#include <limits>
#include <stdexcept>

#include "os/process.hpp"

namespace waymark {

Rpc::Rpc(os::Descriptor socket) : Rpc(std::move(socket), {}) {}

Rpc::Rpc(os::Descriptor from, os::Descriptor to)
    : from_(std::move(from)),
      to_(std::move(to)),
      replies_(from_.get(), std::numeric_limits<std::size_t>::max()) {}

Rpc Rpc::through_host(const std::filesystem::path& profile) {
  os::Pipe requests = os::make_pipe();
  os::Pipe replies = os::make_pipe();
  os::spawn({.program = os::sibling_program("waymark-host"),
             .profile = profile,
             .input = requests.read.get(),
             .output = replies.write.get()});
  return {std::move(replies.read), std::move(requests.write)};
}

std::string Rpc::exchange(std::string_view request) {
  os::write_frame((to_ ? to_ : from_).get(), request);
  return receive();
}

std::string Rpc::receive() {
  os::Frame reply = replies_.next();
  if (reply.status != os::Frame::Status::whole)
    throw std::runtime_error("the agent stopped before it answered");
  return std::move(reply.bytes);
}

std::string Rpc::request(const std::string& method, const Json& params) {
  return to_text({{"jsonrpc", "2.0"}, {"id", 1}, {"method", method}, {"params", params}});
}

Json Rpc::call(const std::string& method, const Json& params, const Listener& listener) {
  Json reply = Json::parse(exchange(request(method, params)));
  for (; reply.contains("method"); reply = Json::parse(receive())) {
    if (listener) listener(reply["params"]);
  }
  if (reply.contains("error")) throw std::runtime_error(reply["error"]["message"].get<std::string>());
  return std::move(reply["result"]);
}

void Rpc::stop_agent() {
  call("stop");
  while (replies_.next().status == os::Frame::Status::whole) {
  }
}

}  // namespace waymark
