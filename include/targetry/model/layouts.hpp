#pragma once

#include <targetry/base/list.hpp>
#include <targetry/model/concepts.hpp>

namespace targetry {

struct LayoutSince {
  unsigned llvm = 0;
  LayoutText layout{};

  static constexpr auto fields =
      describe(field<&LayoutSince::llvm>{"The first LLVM major that uses the layout."},
               field<&LayoutSince::layout>{"The datalayout string."});
  constexpr bool operator==(const LayoutSince&) const = default;
};

/// One datalayout string, or one for each LLVM major at which it changes: `{{19, a}, {20, b}}`.
struct Layouts : List<LayoutSince, 8> {
  constexpr Layouts() = default;
  constexpr Layouts(const char* layout) : List(sorted({{oldest_llvm, layout}})) {}
  template <StringLike String>
  constexpr Layouts(const String& layout) : List(sorted({{oldest_llvm, layout}})) {}
  constexpr Layouts(std::initializer_list<LayoutSince> entries) : List(sorted(entries)) {}

  /// Empty if the first entry is for a later LLVM.
  constexpr std::string_view operator()(unsigned llvm_major) const {
    std::string_view layout;
    for (const LayoutSince& entry : *this)
      if (entry.llvm <= llvm_major) layout = entry.layout;
    return layout;
  }

  /// Keeps the entries in order of their majors.
  constexpr void add(const LayoutSince& entry) {
    push_back(entry);
    for (std::size_t i = size(); i > 1 && items[i - 2].llvm > entry.llvm; --i) {
      items[i - 1] = items[i - 2];
      items[i - 2] = entry;
    }
  }

  /// Without the entries that change nothing for a supported LLVM.
  constexpr Layouts normalized() const {
    Layouts changes;
    for (const LayoutSince& entry : *this) {
      const unsigned major = entry.llvm < oldest_llvm ? oldest_llvm : entry.llvm;
      if (changes(major) != (*this)(major)) changes.push_back({major, (*this)(major)});
    }
    return changes;
  }

 private:
  static constexpr Layouts sorted(std::initializer_list<LayoutSince> entries) {
    Layouts layouts;
    for (const LayoutSince& entry : entries) layouts.add(entry);
    return layouts;
  }
};

}  // namespace targetry
