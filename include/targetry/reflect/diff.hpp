#pragma once

#include <targetry/base/message.hpp>
#include <targetry/base/nearest.hpp>
#include <targetry/reflect/hash.hpp>

namespace targetry {

/// A field in which two values differ. Long texts are shown from where they part.
struct Difference {
  FieldPath field;
  Text<127> left;
  Text<127> right;
};

using Differences = List<Difference, 64>;

namespace detail {

template <class T>
constexpr std::uint64_t digest(const T& value) {
  Xxh64 stream;
  append(stream, value);
  return stream.finish();
}

constexpr FieldPath member_path(FieldPath path, std::string_view name) {
  return path << (path.empty() ? "" : ".") << name;
}

template <class T>
constexpr Text<127> show(const T& value, const T& other) {
  Text<127> out;
  if constexpr (StringLike<T>) {
    constexpr std::size_t context = 20;
    const std::size_t shared = common_prefix(value, other);
    const std::size_t skipped = shared > 2 * context ? shared - context : 0;
    out << (skipped > 0 ? "..." : "") << Quoted{std::string_view(value).substr(skipped)};
  } else if constexpr (NamedEnum<T>) {
    out << name_of(value);
  } else if constexpr (std::is_enum_v<T>) {
    out << static_cast<std::int64_t>(value);
  } else if constexpr (std::is_integral_v<T> || std::same_as<T, Version>) {
    out << value;
  } else if constexpr (HasOwnHash<T>) {
    out << "hash " << hex(value.hash());
  } else {
    out << "hash " << hex(digest(value));
  }
  return out;
}

constexpr void record(Differences& found, const Difference& difference) {
  if (found.size() < Differences::capacity) found.push_back(difference);
}

template <class A, class B>
constexpr void compare(Differences& found, const FieldPath& path, const A& a, const B& b);

/// Compares the fields that have one name in both tables.
template <class A, class B>
constexpr void compare_fields(Differences& found, const FieldPath& path, const A& a, const B& b) {
  for_each_field<A>([&]<class Left>(const Left&) {
    for_each_field<B>([&]<class Right>(const Right&) {
      if constexpr (Left::name == Right::name)
        compare(found, member_path(path, Left::name), a.*Left::member, b.*Right::member);
    });
  });
}

template <class A, class B>
constexpr void compare(Differences& found, const FieldPath& path, const A& a, const B& b) {
  if constexpr (!std::same_as<A, B>) {
    if constexpr (std::string_view(A::kind) == std::string_view(B::kind))
      compare_fields(found, path, a, b);
    else
      record(found, {member_path(path, "kind"), A::kind, B::kind});
  } else if constexpr (Described<A> && !HasOwnHash<A>) {
    compare_fields<A, A>(found, path, normalized(a), normalized(b));
  } else if constexpr (ListLike<A>) {
    if (a.size() != b.size())
      record(found,
             {member_path(path, "size"), show(a.size(), b.size()), show(b.size(), a.size())});
    for (std::size_t i = 0; i < a.size() && i < b.size(); ++i)
      compare(found, FieldPath(path) << '[' << i << ']', a[i], b[i]);
  } else if (digest(a) != digest(b)) {
    record(found, {path, show(a, b), show(b, a)});
  }
}

}  // namespace detail

/// Why two targets, or two jobs, hash differently: the first 64 fields in which they differ.
template <Hashable A, Hashable B>
constexpr Differences diff(const A& a, const B& b) {
  (detail::incomplete_table<A>() | detail::incomplete_table<B>()).refuse();
  Differences found;
  detail::compare(found, {}, a, b);
  return found;
}

}  // namespace targetry
