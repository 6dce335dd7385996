#pragma once

// A cached result and its form on disk.

#include <targetry/glue/artifact.hpp>
#include <targetry/glue/libraries/library_set.hpp>

#include <llvm/Support/DataExtractor.h>
#include <llvm/Support/LEB128.h>

namespace targetry::glue {

struct CacheEntry {
  Artifact artifact;
  /// Which vendor libraries a compile needs is known only afterwards, so they are not in the key.
  std::vector<VendorUse> vendor_uses;
};

/// Visits each stored member. The bindings stop compiling when a member is added and not listed.
template <class Archive, class T>
void transfer_members(Archive& archive, T& value) {
  using Plain = std::remove_const_t<T>;
  if constexpr (std::same_as<Plain, Kernel>) {
    auto& [name, symbol, arguments, calls, shared, registers, spills, scratch] = value;
    archive(name, symbol, arguments, calls, shared, registers, spills, scratch);
  } else if constexpr (std::same_as<Plain, Artifact>) {
    auto& [bytes, kernels, renamed, warnings, from_cache] = value;
    archive(bytes, kernels, renamed, warnings);
  } else if constexpr (std::same_as<Plain, SurvivingCall>) {
    auto& [caller, callee, reason] = value;
    archive(caller, callee, reason);
  } else {
    auto& [first, second] = value;
    archive(first, second);
  }
}

class EntryWriter {
 public:
  explicit EntryWriter(std::string& bytes) : out_(bytes) {}
  void operator()(const auto&... values) { (write(values), ...); }

 private:
  void write(std::uint64_t number) { llvm::encodeULEB128(number, out_); }
  void write(const std::optional<std::uint64_t>& number) { write(number ? *number + 1 : 0); }
  void write(const std::string& text) {
    write(std::uint64_t{text.size()});
    out_ << text;
  }
  template <class T>
  void write(const std::vector<T>& items) {
    write(std::uint64_t{items.size()});
    for (const T& item : items) write(item);
  }
  void write(const auto& value) { transfer_members(*this, value); }

  llvm::raw_string_ostream out_;
};

class EntryReader {
 public:
  explicit EntryReader(llvm::StringRef bytes) : data_(bytes, /*IsLittleEndian=*/true, 8) {}
  void operator()(auto&... values) { (read(values), ...); }
  bool finish() {
    return !llvm::errorToBool(cursor_.takeError()) && cursor_.tell() == data_.size();
  }

 private:
  void read(std::uint64_t& number) { number = data_.getULEB128(cursor_); }
  void read(std::optional<std::uint64_t>& number) {
    if (const std::uint64_t stored = data_.getULEB128(cursor_)) number = stored - 1;
  }
  void read(std::string& text) { text = data_.getBytes(cursor_, data_.getULEB128(cursor_)); }
  template <class T>
  void read(std::vector<T>& items) {
    for (std::uint64_t left = data_.getULEB128(cursor_); left > 0 && cursor_; --left)
      read(items.emplace_back());
  }
  void read(auto& value) { transfer_members(*this, value); }

  llvm::DataExtractor data_;
  llvm::DataExtractor::Cursor cursor_{0};
};

/// The digest of all that follows, the key, and the members.
inline std::string serialize(llvm::StringRef key, const CacheEntry& entry) {
  std::string body = key.str();
  EntryWriter{body}(entry);
  return digest(body) + body;
}

/// Null unless the bytes are whole, and are for this key.
inline std::shared_ptr<const CacheEntry> deserialize(llvm::StringRef key, llvm::StringRef bytes) {
  constexpr std::size_t digest_size = 32;
  llvm::StringRef body = bytes.substr(digest_size);
  if (digest(body) != bytes.take_front(digest_size) || !body.consume_front(key)) return nullptr;
  auto entry = std::make_shared<CacheEntry>();
  EntryReader reader(body);
  reader(*entry);
  return reader.finish() ? entry : nullptr;
}

}  // namespace targetry::glue
