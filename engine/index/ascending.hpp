// A sequence that never falls, in Elias-Fano code: the high part of each value as a unary step, then all the
// low parts. It takes about 2 + log2(last / count) bits a value, and can be entered anywhere without
// decoding.
#pragma once

#include <span>

#include "index/bits.hpp"

namespace waymark {

class Ascending {
 public:
  Ascending() = default;
  // The count and the last value are stored elsewhere.
  Ascending(const std::uint8_t* data, std::uint32_t count, std::uint32_t last)
      : highs_(data), width_(low_width(count, last)), lows_at_(count + (last >> width_)), count_(count) {}

  static void write(std::string& out, std::span<const std::uint32_t> values) {
    const Ascending shape(nullptr, static_cast<std::uint32_t>(values.size()), values.back());
    BitWriter writer(out, shape.bits());
    std::uint32_t high = 0;
    for (const std::uint32_t value : values) {
      writer.put_unary((value >> shape.width_) - high);
      high = value >> shape.width_;
    }
    for (const std::uint32_t value : values) writer.put(value, shape.width_);
  }

  const std::uint8_t* end() const { return highs_ + bytes_for(bits()); }

  // Reads the values from `index` on.
  class Cursor {
   public:
    Cursor(const Ascending& of, std::uint32_t index, BitCursor<true> ones)
        : of_(&of), index_(index), ones_(ones) {}
    std::uint32_t index() const { return index_; }
    std::uint32_t next() {
      const std::uint32_t low = read_bits(of_->highs_, of_->lows_at_ + index_ * of_->width_, of_->width_);
      return (ones_.next() - index_++) << of_->width_ | low;
    }

   private:
    const Ascending* of_;
    std::uint32_t index_;
    BitCursor<true> ones_;
  };

  Cursor at(std::uint32_t index) const {
    BitCursor<true> ones(highs_);
    if (index > 0) ones.pass(index);
    return {*this, index, ones};
  }

  // At or a little before the first value that reaches `target`, which the last one must.
  Cursor near(std::uint32_t target) const {
    const std::uint32_t high = target >> width_;
    const std::uint32_t place = high == 0 ? 0 : BitCursor<false>(highs_).pass(high);
    return {*this, place - high, BitCursor<true>(highs_, place)};
  }

 private:
  // About log2(last / count), without dividing.
  static std::uint32_t low_width(std::uint32_t count, std::uint32_t last) {
    const int width = std::countl_zero(count) - std::countl_zero(last);
    return width <= 0 ? 0 : width - ((last >> width) < count ? 1 : 0);
  }

  std::uint32_t bits() const { return lows_at_ + count_ * width_; }

  const std::uint8_t* highs_ = nullptr;
  std::uint32_t width_ = 0;
  std::uint32_t lows_at_ = 0;
  std::uint32_t count_ = 0;
};

}  // namespace waymark
