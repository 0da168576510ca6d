#include "network/sockets.hpp"

namespace waymark {

Doorman::Doorman(zmq::context_t& context) : socket_(make_socket(context, zmq::socket_type::rep)) {
  socket_.bind("inproc://zeromq.zap.01");
}

void Doorman::answer_one(const Policy& admits) {
  enum Part : std::uint8_t { kVersion, kRequestId, kDomain, kAddress, kIdentity, kMechanism, kKey, kParts };
  const std::vector<zmq::message_t> request = receive(socket_);
  if (request.empty()) return;
  const auto key =
      request.size() == kParts ? to_bytes<CurveKey>(request[kKey].to_string_view()) : std::nullopt;
  const bool admitted =
      key && request[kMechanism].to_string_view() == "CURVE" && admits(request[kDomain].to_string(), *key);
  const std::string user = admitted ? to_hex(view(*key)) : "";
  const std::array<std::string_view, 6> reply{
      "1.0", request[kRequestId].to_string_view(), admitted ? "200" : "400", "", user, ""};
  for (const std::string_view& part : reply) {
    socket_.send(zmq::buffer(part),
                 &part == &reply.back() ? zmq::send_flags::none : zmq::send_flags::sndmore);
  }
}

}  // namespace waymark
