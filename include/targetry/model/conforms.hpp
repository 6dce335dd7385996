#pragma once

#include <targetry/model/check.hpp>
#include <targetry/reflect/leaves.hpp>

// The laws of a target. docs/writing-a-target.md states them.
namespace targetry {
namespace detail {

/// Keeps the first law that is broken.
struct Breach {
  Message message{};
  Message ignored{};

  constexpr Message& of(std::string_view law) {
    if (!message.empty()) return ignored = {};
    return message << "law of " << law << ": ";
  }
};

template <Described T>
constexpr bool has_row(std::string_view name) {
  bool found = false;
  for_each_field<T>([&](const auto& row) { found = found || row.name == name; });
  return found;
}

template <class T>
constexpr void obey_table(Breach& breach, const FieldPath& path) {
  if constexpr (Described<T>) {
    if (const std::string_view name = repeated_field<T>(); !name.empty())
      breach.of("the table") << member_path(path, name) << " is in 'fields' twice";
    for_each_field<T>([&]<class Row>(const Row&) {
      if (std::is_array_v<typename Row::type>)
        breach.of("the table") << member_path(path, Row::name) << " is a C array; use a List";
      obey_table<typename Row::type>(breach, member_path(path, Row::name));
    });
    if constexpr (Decomposable<T>)
      for_each_member(storage<T>.object, [&](auto member, const auto&) {
        if (!has_row<T>(member.name))
          breach.of("the table") << member_path(path, member.name) << " is not in 'fields'";
      });
    if (!lists_every_member_once<T>)
      breach.of("the table")
          << (path.empty() ? FieldPath("the type") : path)
          << " must be an aggregate without a base, with each member in 'fields'";
  } else if constexpr (ListLike<T>) {
    obey_table<typename T::value_type>(breach, path);
  }
}

template <class T>
constexpr bool repeats_property(std::string_view name) {
  bool repeats = has_row<T>(name);
  for_each_field<T>([&]<class Row>(const Row&) {
    if constexpr (Described<typename Row::type>)
      repeats = repeats || repeats_property<typename Row::type>(name);
  });
  return repeats;
}

template <class T>
constexpr void obey_separation(Breach& breach, T target) {
  for_each_leaf(target, [&](std::string_view path, auto&, Limits) {
    const std::string_view name = take_until(path, '.');
    if (repeats_property<typename std::conditional<Target<T>, Properties, T>::type>(name))
      breach.of("separation") << name << " is a property of Job, so a target must not have it";
  });
}

template <class T>
constexpr void obey_hash(Breach& breach, T value) {
  for_each_leaf(value, [&](const FieldPath& path, auto& leaf, Limits limits) {
    if constexpr (std::is_array_v<std::remove_reference_t<decltype(leaf)>>) {
      breach.of("the hash") << path << " is a C array; use a List";
    } else {
      const auto original = leaf;
      if (!take_sample(leaf, 0, limits))
        breach.of("the hash") << "cannot vary the type of " << path;
      const T first = value;
      const std::uint64_t first_hash = hash(first);
      bool reacts = false;
      for (unsigned sample = 1; sample <= 2 && !reacts; ++sample) {
        leaf = original;
        take_sample(leaf, sample, limits);
        const std::uint64_t sample_hash = hash(value);
        reacts = sample_hash != first_hash;
        if constexpr (requires { value == first; })
          if (reacts && value == first)
            breach.of("equality") << "== ignores " << path << ", so equal values hash differently";
        if constexpr (requires { value.normalized(); })
          if (hash(value.normalized()) != sample_hash)
            breach.of("equality") << "normalized() changes the hash for a value of " << path;
      }
      if (!reacts) breach.of("the hash") << "the hash does not react to " << path;
      leaf = original;
    }
  });
}

template <class T>
constexpr bool refuses_itself([[maybe_unused]] const T& target) {
  Problems problems;
  if constexpr (requires { target.check(problems, Llvm{}); }) target.check(problems, Llvm{});
  return !problems.empty();
}

template <class T>
constexpr void obey_strings(Breach& breach, const T& target, const Message& when) {
  Problems problems;
  // A target whose triple is data has none until it is given one.
  if (!triple(target).empty() || !refuses_itself(target)) check_triple(problems, triple(target));
  if (!problems.empty()) breach.of("the triple") << when << problems[0].message;
  for (unsigned major = oldest_llvm; major <= newest_llvm; ++major)
    if (const auto layout = DataLayout::parse(target.datalayout(major)); !layout)
      breach.of("the layout") << when << "for LLVM " << major << ", " << layout.error;
}

/// Tries the defaults, and each other value of each flag and named enumeration.
template <class T>
constexpr void obey_strings(Breach& breach, T target) {
  obey_strings(breach, target, {});
  for_each_leaf(target, [&]<class Leaf>(const FieldPath& path, Leaf& leaf, Limits) {
    if constexpr (std::same_as<Leaf, bool> || NamedEnum<Leaf>) {
      const Leaf original = leaf;
      for (take_sample(leaf, 1, {}); leaf != original; take_sample(leaf, 1, {}))
        if (!refuses_itself(target))
          obey_strings(breach, target,
                       Message("with ") << path << " = " << show(leaf, leaf) << ", ");
    }
  });
}

template <class T>
concept constant_target = requires {
  typename std::bool_constant<(hash(T{}), triple(T{}), datalayout(T{}, newest_llvm), true)>;
};

template <class T>
constexpr Message table_breach() {
  Breach breach;
  obey_table<T>(breach, {});
  return breach.message;
}

template <class T>
constexpr Message first_breach(std::type_identity<T>) {
  Breach breach;
  if constexpr (!has_fields_or_hash<T>) {
    breach.of("the concept") << "a target needs 'fields' or hash()";
  } else if constexpr (!has_triple_string<T>) {
    breach.of("the concept") << "a target needs a triple string";
  } else if constexpr (!has_datalayout_string<T>) {
    breach.of("the concept") << "a target needs datalayout(unsigned) to return a string";
  } else if constexpr (!table_breach<T>().empty()) {
    return table_breach<T>();
  } else if constexpr (!constant_target<T>) {
    breach.of("constants") << "T{}, hash(), triple() and datalayout() must be constexpr";
  } else if constexpr (!Described<T> && !Decomposable<T>) {
    breach.of("the hash") << "without 'fields', a target must be an aggregate without a base and "
                             "with at most 16 members";
  } else {
    obey_separation(breach, T{});
    obey_hash(breach, T{});
    obey_strings(breach, T{});
  }
  return breach.message;
}

template <class T>
struct FirstBreach {
  static constexpr Message message = first_breach(std::type_identity<T>{});
};

template <class T>
struct FirstBreach<Job<T>> {
  static constexpr Message message = [] {
    Breach breach{FirstBreach<T>::message};
    if constexpr (FirstBreach<T>::message.empty()) {
      obey_table<Job<T>>(breach, {});
      obey_hash(breach, Job<T>{});
    }
    return breach.message;
  }();
};

}  // namespace detail

/// `static_assert(conforms<T>)` makes the compiler print the first law that a target type, or a
/// `Job` of one, breaks.
template <class T>
concept conforms = detail::accepted<typename detail::Verdict<detail::FirstBreach<T>>::type>;

}  // namespace targetry
