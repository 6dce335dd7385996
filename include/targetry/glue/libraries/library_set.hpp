#pragma once

#include <targetry/glue/libraries/library_file.hpp>
#include <targetry/glue/session.hpp>
#include <targetry/glue/support/files.hpp>
#include <targetry/glue/support/lru.hpp>

namespace targetry::glue {

/// A library that a result depends on: its index in the plan, and its version.
struct VendorUse {
  std::uint64_t index = 0;
  std::string version;  ///< Empty if it was not installed.

  bool operator==(const VendorUse&) const = default;
};

/// One library symbol with all that it needs, optimized for a job.
struct Piece {
  std::string bitcode;  ///< Empty if no library defines the symbol.
  std::vector<VendorUse> vendor_uses;
};

/// What a compiler keeps of libraries between compiles.
class LibraryStore {
 public:
  /// Cached results outlive a file's time stamp, so they need versions that come from its content.
  /// That means reading all of it.
  explicit LibraryStore(bool versions_by_content) : versions_by_content_(versions_by_content) {}

  llvm::Expected<std::shared_ptr<LibraryFile>> file(const Library& library,
                                                    llvm::StringRef layout) {
    const bool in_memory = library.contents.data() != nullptr;
    const std::string key = concat(library.path, '\0', layout, '\0',
                                   in_memory ? digest(library.contents) : file_stamp(library.path));
    if (auto known = files_.find(key)) return known;
    auto bytes = in_memory ? llvm::MemoryBuffer::getMemBufferCopy(library.contents, library.path)
                           : read_file(library.path);
    if (!bytes) return bytes.takeError();
    std::string version = digest(versions_by_content_ ? (*bytes)->getBuffer() : key);
    auto opened = std::make_shared<LibraryFile>(std::move(*bytes), std::move(version), layout);
    files_.put(key, opened, 1);
    return opened;
  }

  Lru<const Piece> pieces{std::uint64_t{64} << 20};

 private:
  bool versions_by_content_;
  Lru<LibraryFile> files_{64};
};

/// The libraries of one compile: the user's, the target's portable operations, then the vendor's.
class LibrarySet {
 public:
  /// Null if one of the user's cannot be read.
  static LibrarySet* of(Session& session) {
    if (session.libraries) return session.libraries.get();
    auto set = std::make_shared<LibrarySet>(session);
    for (const Library& library : session.options.libraries) {
      auto file = set->open(library);
      if (!file) return nullptr;
      set->key_ += file->version();
      set->own_.push_back(std::move(file));
    }
    session.libraries = set;
    return set.get();
  }

  explicit LibrarySet(Session& session)
      : session_(session), vendors_(session.plan.libraries.size()) {}

  /// Stands for the content of the user's libraries.
  const std::string& key() const { return key_; }
  const std::vector<std::shared_ptr<LibraryFile>>& own() const { return own_; }

  std::shared_ptr<LibraryFile> operations() {
    const std::string_view text = session_.plan.operations;
    return text.empty() ? nullptr : open({"portable operations", text});
  }

  /// Null if the plan's library at this index is not installed.
  std::shared_ptr<LibraryFile> vendor(std::size_t index) {
    std::optional<std::shared_ptr<LibraryFile>>& slot = vendors_[index];
    if (slot) return *slot;
    const DeviceLibrary& library = session_.plan.libraries[index];
    for (const std::string& root : installation_roots(session_.plan.installation))
      for (const std::string_view folder : library.folders)
        if (std::string path = concat(root, '/', folder, '/', library.file);
            llvm::sys::fs::exists(path))
          return slot.emplace(open({std::move(path)}));
    return slot.emplace(nullptr);
  }

  VendorUse use_of(std::size_t index) {
    const auto file = vendor(index);
    return {index, file ? file->version() : ""};
  }

  /// Whether these libraries are still as they were.
  bool unchanged(const std::vector<VendorUse>& uses) {
    return llvm::all_of(uses, [&](const VendorUse& use) {
      return use.index < vendors_.size() && use_of(use.index) == use;
    });
  }

  /// The vendor libraries that this compile has looked for.
  std::vector<VendorUse> vendor_uses() {
    std::vector<VendorUse> uses;
    for (std::size_t index = 0; index < vendors_.size(); ++index)
      if (vendors_[index]) uses.push_back(use_of(index));
    return uses;
  }

  /// Calls `use` while no other thread uses the file, and records its error.
  void with_lock(LibraryFile& file, llvm::function_ref<llvm::Error()> use) {
    session_.lock = std::unique_lock(file.mutex);
    llvm::Error failure = use();
    session_.lock = {};
    if (failure)
      session_.fail("in library ", file.name(), ": ", llvm::toString(std::move(failure)));
  }

  void finish_linking() {
    std::vector<std::shared_ptr<LibraryFile>> files = own_;
    for (const auto& slot : vendors_)
      if (slot && *slot) files.push_back(*slot);
    for (const auto& file : files) {
      const std::scoped_lock lock(file->mutex);
      file->close_after_first_use();
    }
  }

 private:
  std::shared_ptr<LibraryFile> open(const Library& library) {
    auto file = session_.library_store.file(library, ref(session_.plan.datalayout));
    return session_.succeeded(file.takeError()) ? std::move(*file) : nullptr;
  }

  Session& session_;
  std::string key_;
  std::vector<std::shared_ptr<LibraryFile>> own_;
  std::vector<std::optional<std::shared_ptr<LibraryFile>>> vendors_;
};

}  // namespace targetry::glue
