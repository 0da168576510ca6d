#pragma once

#include <string>
#include <string_view>

#include "pool/content.hpp"
#include "schemas/gossip.pb.h"

namespace waymark {

inline constexpr std::size_t kMaxMessageBytes = std::size_t{6} << 20;
inline constexpr int kBatch = 256;  // The most branches, keys or records in one message.

std::string encode(wire::Message message);

// Throws if the bytes are malformed or of another version of the protocol.
wire::Message decode(std::string_view bytes);

wire::Message refusal(const std::string& reason);

// Throws unless the message is of this kind, with the other member's reason if it is a refusal.
void expect(const wire::Message& message, wire::Message::ContentCase kind);

// Throws unless the other member has kept to the protocol.
void require(bool kept);
RecordKey read_key(const std::string& bytes);

}  // namespace waymark
