#include "pool/invite.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>

#include <stdexcept>

#include "pool/content_codec.hpp"
#include "pool/record.hpp"
#include "schemas/gossip.pb.h"
#include "text/clean.hpp"

namespace waymark {
namespace {

constexpr std::string_view kScheme = "waymark:";
constexpr std::uint32_t kVersion = 1;
constexpr std::size_t kCheckBytes = 4;
constexpr std::size_t kMaxInviteBytes = 16384;

[[noreturn]] void damaged() {
  throw std::invalid_argument("the invitation is damaged or cut short; copy all of it, from \"waymark:\" on");
}

std::string payload(std::string_view text) {
  if (text.size() > kMaxInviteBytes)
    throw std::invalid_argument("the invitation is over the limit of 16,384 bytes");
  const std::size_t start = text.find(kScheme);
  if (start == std::string_view::npos) {
    throw std::invalid_argument("that is not an invitation, which starts with \"waymark:\"");
  }
  std::string letters(text.substr(start + kScheme.size()));
  std::erase_if(letters, [](char c) { return !absl::ascii_isalnum(c) && c != '-' && c != '_'; });
  std::string bytes;
  if (!absl::WebSafeBase64Unescape(letters, &bytes) || bytes.size() < kCheckBytes) damaged();
  std::string message = bytes.substr(0, bytes.size() - kCheckBytes);
  if (!bytes.ends_with(view(digest<kCheckBytes>(message)))) damaged();
  return message;
}

Bytes<32> key_from(const std::string& text) {
  const auto key = to_bytes<Bytes<32>>(text);
  if (!key) damaged();
  return *key;
}

}  // namespace

std::string format_invite(const Invite& invite) {
  wire::Invite out;
  out.set_version(kVersion);
  out.set_pool(to_string(invite.pool));
  out.set_pool_name(invite.pool_name);
  out.set_inviter(to_string(invite.inviter));
  out.set_inviter_name(invite.inviter_name);
  out.set_seed(to_string(invite.seed));
  out.set_open(invite.open);
  out.set_kind(static_cast<wire::InvitationKind>(invite.kind));
  for (const Peer& door : invite.doors) {
    wire::Door& written = *out.add_doors();
    written.set_device(to_string(door.device));
    for (const Address& address : door.addresses) written.add_addresses(address.text());
  }
  out.set_expires(day_number(invite.expires));
  const std::string message = out.SerializeAsString();
  return std::string(kScheme) + absl::WebSafeBase64Escape(message + to_string(digest<kCheckBytes>(message)));
}

Invite parse_invite(std::string_view text) {
  wire::Invite in;
  if (!in.ParseFromString(payload(text))) damaged();
  if (in.version() != kVersion || !wire::InvitationKind_IsValid(in.kind()))
    throw std::invalid_argument("the invitation is from a newer Waymark: upgrade this one");
  Invite invite{.pool = key_from(in.pool()),
                .pool_name = clean_text(in.pool_name(), kMaxNameBytes),
                .open = in.open(),
                .kind = static_cast<InvitationKind>(in.kind()),
                .inviter = key_from(in.inviter()),
                .inviter_name = clean_text(in.inviter_name(), kMaxNameBytes),
                .seed = key_from(in.seed()),
                .expires = day_from_number(std::min(in.expires(), day_number(kNever)))};
  for (const wire::Door& door : in.doors()) {
    invite.doors.push_back(
        {.device = key_from(door.device()), .addresses = read_addresses(door.addresses())});
    if (invite.doors.back().addresses.empty() || !curve_key(invite.doors.back().device)) damaged();
  }
  if (invite.doors.empty() || invite.doors.size() > kMaxDoors) damaged();
  return invite;
}

}  // namespace waymark
