// Converts a record's content to and from protobuf. What is read has clean text and is within every limit.
#pragma once

#include "pool/content.hpp"
#include "schemas/records.pb.h"

namespace waymark {

// Fills `body`, and returns its kind.
wire::Kind write_content(const Content& content, wire::Body& body);
Content read_content(wire::Kind kind, const wire::Body& body);

void write_admission(const Admission& admission, wire::Admission& out);
std::optional<Admission> read_admission(const wire::Admission& in);

// Those that can be dialled, up to kMaxAddresses.
std::vector<Address> read_addresses(const google::protobuf::RepeatedPtrField<std::string>& texts);

}  // namespace waymark
