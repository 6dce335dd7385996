#pragma once

#include <llvm/ADT/StringMap.h>

#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <string>

namespace targetry::glue {

/// A thread-safe map that forgets what was used longest ago once its weight passes a limit.
template <class Value>
class Lru {
 public:
  explicit Lru(std::uint64_t limit) : limit_(limit) {}

  std::shared_ptr<Value> find(llvm::StringRef key) {
    const std::scoped_lock lock(mutex_);
    const auto found = index_.find(key);
    if (found == index_.end()) return nullptr;
    entries_.splice(entries_.end(), entries_, found->second);
    return found->second->value;
  }

  void put(llvm::StringRef key, std::shared_ptr<Value> value, std::uint64_t weight) {
    const std::scoped_lock lock(mutex_);
    if (const auto old = index_.find(key); old != index_.end()) erase(old->second);
    if (weight > limit_) return;
    index_[key] = entries_.insert(entries_.end(), {key.str(), std::move(value), weight});
    for (weight_ += weight; weight_ > limit_;) erase(entries_.begin());
  }

 private:
  struct Entry {
    std::string key;
    std::shared_ptr<Value> value;
    std::uint64_t weight;
  };
  using Place = typename std::list<Entry>::iterator;

  void erase(Place entry) {
    weight_ -= entry->weight;
    index_.erase(entry->key);
    entries_.erase(entry);
  }

  std::mutex mutex_;
  std::list<Entry> entries_;
  llvm::StringMap<Place> index_;
  std::uint64_t limit_;
  std::uint64_t weight_ = 0;
};

}  // namespace targetry::glue
