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
constexpr std::size_t kMaxInviteBytes = 8192;

[[noreturn]] void damaged() {
  throw std::invalid_argument("the invitation is damaged or cut short; copy all of it, from \"waymark:\" on");
}

std::string payload(std::string_view text) {
  if (text.size() > kMaxInviteBytes)
    throw std::invalid_argument("the invitation is over the limit of 8,192 bytes");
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
  out.set_door(to_string(invite.door));
  for (const Address& address : invite.addresses) out.add_addresses(address.text());
  out.set_expires(day_number(invite.expires));
  const std::string message = out.SerializeAsString();
  return std::string(kScheme) + absl::WebSafeBase64Escape(message + to_string(digest<kCheckBytes>(message)));
}

Invite parse_invite(std::string_view text) {
  wire::Invite in;
  if (!in.ParseFromString(payload(text))) damaged();
  if (in.version() != kVersion)
    throw std::invalid_argument("the invitation is from a newer Waymark: upgrade this one");
  Invite invite{.pool = key_from(in.pool()),
                .pool_name = clean_text(in.pool_name(), kMaxNameBytes),
                .inviter = key_from(in.inviter()),
                .inviter_name = clean_text(in.inviter_name(), kMaxNameBytes),
                .seed = key_from(in.seed()),
                .door = key_from(in.door()),
                .addresses = read_addresses(in.addresses()),
                .expires = std::min(day_from_number(in.expires()), kNever)};
  if (invite.addresses.empty() || !curve_key(invite.door)) damaged();
  return invite;
}

}  // namespace waymark
