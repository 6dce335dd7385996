#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace targetry {

/// Streaming XXH64 with seed 0, usable in constant expressions.
class Xxh64 {
 public:
  /// Appends the low `size` bytes of `value`, least significant first.
  [[gnu::always_inline]] constexpr Xxh64& integer(std::uint64_t value, unsigned size) {
    if (size < 8) value &= (std::uint64_t{1} << (8 * size)) - 1;
    const auto used = static_cast<unsigned>(total_ % 8);
    pending_ |= value << (8 * used);
    if (used + size >= 8) {
      push_word(pending_);
      pending_ = used == 0 ? 0 : value >> (8 * (8 - used));
    }
    total_ += size;
    return *this;
  }

  constexpr Xxh64& bytes(std::string_view text) {
    while (!text.empty()) {
      const unsigned size = text.size() < 8 ? static_cast<unsigned>(text.size()) : 8;
      std::uint64_t word = 0;
      for (unsigned i = 0; i < size; ++i)
        word |= std::uint64_t{static_cast<unsigned char>(text[i])} << (8 * i);
      integer(word, size);
      text.remove_prefix(size);
    }
    return *this;
  }

  constexpr std::uint64_t finish() const {
    std::uint64_t hash = (total_ >= 32 ? merged_lanes() : prime5) + total_;
    for (std::size_t i = 0; i < total_ % 32 / 8; ++i)
      hash = rotate(hash ^ round(0, stripe_[i]), 27) * prime1 + prime4;
    std::uint64_t tail = pending_;
    std::uint64_t left = total_ % 8;
    if (left >= 4) {
      hash = rotate(hash ^ (tail & 0xffffffffU) * prime1, 23) * prime2 + prime3;
      tail >>= 32;
      left -= 4;
    }
    for (; left > 0; --left, tail >>= 8) hash = rotate(hash ^ (tail & 0xffU) * prime5, 11) * prime1;
    hash = (hash ^ hash >> 33) * prime2;
    hash = (hash ^ hash >> 29) * prime3;
    return hash ^ hash >> 32;
  }

 private:
  static constexpr std::uint64_t prime1 = 0x9E3779B185EBCA87;
  static constexpr std::uint64_t prime2 = 0xC2B2AE3D27D4EB4F;
  static constexpr std::uint64_t prime3 = 0x165667B19E3779F9;
  static constexpr std::uint64_t prime4 = 0x85EBCA77C2B2AE63;
  static constexpr std::uint64_t prime5 = 0x27D4EB2F165667C5;

  static constexpr std::uint64_t rotate(std::uint64_t value, unsigned bits) {
    return value << bits | value >> (64 - bits);
  }
  static constexpr std::uint64_t round(std::uint64_t lane, std::uint64_t word) {
    return rotate(lane + word * prime2, 31) * prime1;
  }

  constexpr void push_word(std::uint64_t word) {
    const std::size_t index = total_ % 32 / 8;
    stripe_[index] = word;
    if (index == 3)
      for (std::size_t i = 0; i < 4; ++i) lanes_[i] = round(lanes_[i], stripe_[i]);
  }

  constexpr std::uint64_t merged_lanes() const {
    std::uint64_t hash =
        rotate(lanes_[0], 1) + rotate(lanes_[1], 7) + rotate(lanes_[2], 12) + rotate(lanes_[3], 18);
    for (const std::uint64_t lane : lanes_) hash = (hash ^ round(0, lane)) * prime1 + prime4;
    return hash;
  }

  std::uint64_t lanes_[4] = {prime1 + prime2, prime2, 0, 0 - prime1};
  std::uint64_t stripe_[4]{};
  std::uint64_t pending_ = 0;
  std::uint64_t total_ = 0;
};

}  // namespace targetry
