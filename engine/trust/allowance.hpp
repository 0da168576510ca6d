// Accounts cost nothing, so everyone who joined through one member shares that member's allowance: on any
// page, no branch of the invitation tree weighs more. Those who came by one reusable invitation are a branch
// too. The members through whom one joined oneself head no branch, or a flat pool would have a single voice.
#pragma once

#include <span>
#include <vector>

#include "trust/colleague.hpp"

namespace waymark {

class Branches {
 public:
  Branches() = default;
  explicit Branches(std::span<const Colleague> colleagues);

  // Whether it places everyone whom `earlier` knew as that did.
  bool extends(const Branches& earlier) const;

 private:
  friend class Allowance;

  // An author's node is twice their number; that of the crowd which they were first in is the next.
  struct Node {
    std::uint32_t parent = 0;  // 0 for none.
    std::uint32_t depth = 0;   // 0 for one who is in no branch.
    bool operator==(const Node&) const = default;
  };
  std::vector<Node> nodes_;
};

struct Claim {
  AuthorId author{};
  double weight = 0;
};

// It keeps its memory from page to page, so it is for one thread.
class Allowance {
 public:
  // Scales the weights down where they exceed `most` for a branch, the deepest branches first.
  void share(const Branches& branches, double most, std::span<Claim> claims);

 private:
  std::vector<double> sums_;  // By node; negative if it is not in `touched_`.
  std::vector<std::uint32_t> touched_;
};

// Whether each colleague is oneself, or one of those through whom one joined.
std::vector<bool> own_line(std::span<const Colleague> colleagues);

}  // namespace waymark
