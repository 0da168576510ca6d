#include "gossip/messages.hpp"

#include <stdexcept>

#include "text/clean.hpp"

namespace waymark {
namespace {

constexpr std::uint32_t kProtocol = 1;
constexpr std::size_t kMaxReasonBytes = 200;

}  // namespace

std::string encode(wire::Message message) {
  message.set_protocol(kProtocol);
  return message.SerializeAsString();
}

wire::Message decode(std::string_view bytes) {
  wire::Message message;
  require(bytes.size() <= kMaxMessageBytes &&
          message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())));
  if (message.protocol() != kProtocol) {
    throw std::invalid_argument("the two agents speak different versions of the protocol: upgrade the older");
  }
  return message;
}

wire::Message refusal(const std::string& reason) {
  wire::Message message;
  message.mutable_refusal()->set_reason(reason);
  return message;
}

void expect(const wire::Message& message, wire::Message::ContentCase kind) {
  if (message.has_refusal()) {
    throw std::invalid_argument("refused: " + clean_text(message.refusal().reason(), kMaxReasonBytes));
  }
  require(message.content_case() == kind);
}

RecordKey read_key(const std::string& bytes) {
  const std::optional<RecordKey> key = to_bytes<RecordKey>(bytes);
  require(key.has_value());
  return key.value_or(RecordKey());
}

void require(bool kept) {
  if (!kept) throw std::invalid_argument("a message broke the protocol");
}

}  // namespace waymark
