#include "trust/allowance.hpp"

#include <algorithm>

namespace waymark {
namespace {

std::uint32_t node_of(AuthorId author) { return 2 * static_cast<std::uint32_t>(author); }

}  // namespace

std::vector<bool> own_line(std::span<const Colleague> colleagues) {
  std::vector<bool> line(colleagues.size());
  for (std::size_t index = 0; index < colleagues.size(); ++index) {
    for (std::optional at = index; colleagues[index].me && at; at = colleagues[*at].inviter) line[*at] = true;
  }
  return line;
}

Branches::Branches(std::span<const Colleague> colleagues) {
  for (const Colleague& colleague : colleagues)
    nodes_.resize(std::max<std::size_t>(nodes_.size(), node_of(colleague.author) + 2));
  const auto place = [&](std::uint32_t node, std::uint32_t parent) {
    nodes_[node] = {nodes_[parent].depth == 0 ? 0 : parent, nodes_[parent].depth + 1};
    return node;
  };
  const std::vector<bool> line = own_line(colleagues);
  for (std::size_t index = 0; index < colleagues.size(); ++index) {
    const Colleague& colleague = colleagues[index];
    if (line[index]) continue;
    std::uint32_t parent = colleague.inviter ? node_of(colleagues[*colleague.inviter].author) : 0;
    if (colleague.crowd) parent = place(node_of(colleagues[*colleague.crowd].author) + 1, parent);
    place(node_of(colleague.author), parent);
  }
}

bool Branches::extends(const Branches& earlier) const {
  return earlier.nodes_.size() <= nodes_.size() &&
         std::equal(earlier.nodes_.begin(), earlier.nodes_.end(), nodes_.begin());
}

void Allowance::share(const Branches& branches, double most, std::span<Claim> claims) {
  const std::vector<Branches::Node>& nodes = branches.nodes_;
  const auto in_branch = [&](const Claim& claim) {
    return claim.weight > 0 && node_of(claim.author) < nodes.size() &&
           nodes[node_of(claim.author)].depth != 0;
  };
  double all = 0;
  for (const Claim& claim : claims) all += claim.weight;
  if (all <= most) return;
  sums_.resize(std::max(sums_.size(), nodes.size()), -1);
  for (const Claim& claim : claims) {
    if (!in_branch(claim)) continue;
    for (std::uint32_t node = node_of(claim.author); node != 0 && sums_[node] < 0;
         node = nodes[node].parent) {
      sums_[node] = 0;
      touched_.push_back(node);
    }
    sums_[node_of(claim.author)] += claim.weight;
  }
  std::ranges::sort(touched_, std::greater(),
                    [&](std::uint32_t node) { return std::pair(nodes[node].depth, node); });
  // Each sum turns into its branch's scale, and then into the product of the scales above it.
  for (const std::uint32_t node : touched_) {
    if (nodes[node].parent != 0) sums_[nodes[node].parent] += std::min(sums_[node], most);
    sums_[node] = std::min(1.0, most / sums_[node]);
  }
  std::ranges::reverse(touched_);
  for (const std::uint32_t node : touched_) {
    if (nodes[node].parent != 0) sums_[node] *= sums_[nodes[node].parent];
  }
  for (Claim& claim : claims) {
    if (in_branch(claim)) claim.weight *= sums_[node_of(claim.author)];
  }
  for (const std::uint32_t node : touched_) sums_[node] = -1;
  touched_.clear();
}

}  // namespace waymark
