#include <targetry/base/xxh64.hpp>

#include <doctest/doctest.h>
#include <llvm/Support/xxhash.h>

#include <random>
#include <string>

TEST_CASE("Xxh64 equals llvm::xxHash64, however the stream is cut") {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): reproducible
  for (std::size_t size = 0; size < 600; ++size) {
    std::string bytes;
    targetry::Xxh64 pieces;
    while (bytes.size() < size) {
      const std::uint64_t word = random();
      const auto count = std::min<std::size_t>(1 + random() % 8, size - bytes.size());
      pieces.integer(word, static_cast<unsigned>(count));
      for (std::size_t i = 0; i < count; ++i) bytes += static_cast<char>(word >> (8 * i));
    }
    CHECK(pieces.finish() == llvm::xxHash64(bytes));
    CHECK(targetry::Xxh64().bytes(bytes).finish() == llvm::xxHash64(bytes));
  }
}
