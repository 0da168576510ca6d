#include "pool/record.hpp"

#include "pool/content_codec.hpp"

namespace waymark {
namespace {

constexpr std::uint32_t kVersion = 1;
constexpr std::ptrdiff_t kHashOffset = sizeof(RecordKey) - sizeof(RecordHash);

Day expiry_of(const wire::Header& header) {
  return day_from_number(std::min(header.expires(), day_number(kNever)));
}

RecordKey key_of(const wire::Header& header, std::string_view header_bytes) {
  const Shelf shelf = header.kind() == wire::KIND_RETRACTION ? Shelf::retractions : Shelf::roster;
  RecordKey key = header.kind() > wire::KIND_RETRACTION ? first_key(Shelf::content, expiry_of(header))
                                                        : first_key(shelf, day_from_number(header.day()));
  std::ranges::copy(digest<sizeof(RecordHash)>(header_bytes), key.begin() + kHashOffset);
  return key;
}

CurveKey curve_in(const Content& content) {
  std::optional<CurveKey> curve;
  if (const auto* device = std::get_if<Device>(&content)) curve = curve_key(device->key);
  if (const auto* invitation = std::get_if<Invitation>(&content)) curve = curve_key(invitation->key);
  if (const auto* admission = std::get_if<Admission>(&content)) curve = curve_key(admission->member);
  return curve.value_or(CurveKey());
}

Content content_of(const wire::Header& header, const std::string& body_bytes) {
  wire::Body body;
  if (header.version() != kVersion || !body.ParseFromString(body_bytes)) return Unreadable{};
  return read_content(header.kind(), body);
}

bool proofs_hold(const PoolKey& pool, const Record& record) {
  if (const auto* device = std::get_if<Device>(&record.content))
    return is_proven(pool, record.by.member, *device);
  const auto* admission = std::get_if<Admission>(&record.content);
  return admission == nullptr || is_proven(pool, *admission);
}

std::optional<Record> read(const PoolKey& pool, std::string_view bytes, bool check_signature) {
  wire::Record record;
  wire::Header header;
  if (bytes.size() > kMaxRecordBytes ||
      !record.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())) ||
      !header.ParseFromString(record.header()) || header.day() > day_number(kNever)) {
    return std::nullopt;
  }
  const auto member = to_bytes<PublicKey>(header.member());
  const auto device = to_bytes<PublicKey>(header.device());
  if (!member || !device) return std::nullopt;
  if (check_signature &&
      (header.body_hash() != view(blake2b(record.body())) ||
       !verify(*device, signed_text("record", pool, record.header()), record.signature()))) {
    return std::nullopt;
  }
  Record opened{.key = key_of(header, record.header()),
                .by = {*member, day_from_number(header.day()), expiry_of(header)},
                .device = *device,
                .content = content_of(header, record.body())};
  if (check_signature && !proofs_hold(pool, opened)) return std::nullopt;
  opened.curve = curve_in(opened.content);
  // The envelope is not signed, so whatever a relay added to it goes.
  wire::Record bare;
  bare.mutable_header()->swap(*record.mutable_header());
  bare.mutable_signature()->swap(*record.mutable_signature());
  bare.mutable_body()->swap(*record.mutable_body());
  opened.bytes = bare.SerializeAsString();
  return opened;
}

}  // namespace

RecordHash hash_of(const RecordKey& key) {
  RecordHash hash{};
  std::copy(key.begin() + kHashOffset, key.end(), hash.begin());
  return hash;
}

RecordKey first_key(Shelf shelf, Day day) {
  return {static_cast<std::uint8_t>(shelf), static_cast<std::uint8_t>(day_number(day) >> 8),
          static_cast<std::uint8_t>(day_number(day))};
}

Record seal_record(const PoolKey& pool, const SigningKey& signer, const Authorship& by, Content content,
                   const Random& random) {
  wire::Record record;
  wire::Header header;
  wire::Body body;
  body.set_salt(to_string(draw<16>(random)));
  header.set_kind(write_content(content, body));
  record.set_body(body.SerializeAsString());
  header.set_version(kVersion);
  header.set_id(to_string(draw<16>(random)));
  header.set_member(to_string(by.member));
  header.set_device(to_string(signer.public_key()));
  header.set_day(day_number(by.day));
  header.set_expires(day_number(by.expires));
  header.set_body_hash(to_string(blake2b(record.body())));
  record.set_header(header.SerializeAsString());
  record.set_signature(to_string(signer.sign(signed_text("record", pool, record.header()))));
  const CurveKey curve = curve_in(content);
  return {key_of(header, record.header()), by, signer.public_key(), std::move(content), curve,
          record.SerializeAsString()};
}

std::optional<Record> open_record(const PoolKey& pool, std::string_view bytes) {
  return read(pool, bytes, true);
}

std::optional<Record> reread_record(const PoolKey& pool, std::string_view bytes) {
  return read(pool, bytes, false);
}

std::optional<Mark> reread_mark(const std::string& bytes) {
  wire::Record record;
  wire::Body body;
  if (!record.ParseFromString(bytes) || !body.ParseFromString(record.body())) return std::nullopt;
  Content content = read_content(wire::KIND_MARK, body);
  auto* mark = std::get_if<Mark>(&content);
  return mark == nullptr ? std::nullopt : std::optional(std::move(*mark));
}

}  // namespace waymark
