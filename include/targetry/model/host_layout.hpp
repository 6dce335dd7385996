#pragma once

#include <targetry/model/check.hpp>
#include <targetry/reflect/diff.hpp>
#include <targetry/reflect/members.hpp>

// Whether a host type is laid out as a target lays out the LLVM type with the same members.
namespace targetry {
namespace detail {

struct Extent {
  std::size_t size = 0;
  std::size_t alignment = 1;
};

template <class T>
struct IsPacked {
  template <class... Member>
  constexpr auto operator()(const Member&...) const {
    return std::bool_constant<((alignof(Member) > alignof(T)) || ...)>{};
  }
};

template <class T>
concept plain_struct =
    Decomposable<T> && !decltype(visit_members<T>(storage<T>.object, IsPacked<T>{}))::value;

struct LayoutComparison {
  DataLayout layout;
  Message device;  ///< What messages call it.
  Message mismatch{};

  static constexpr std::size_t aligned(std::size_t size, std::size_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
  }

  constexpr void expect(std::string_view path, const char* what, std::size_t host,
                        std::size_t target) {
    if (host != target && mismatch.empty())
      mismatch << (path.empty() ? "the type" : path) << " has " << what << ' ' << host
               << " on the host, but " << target << " on " << device;
  }

  /// The extent of `T` on the device. Notes the first offset or size in it that differs.
  template <class T>
  constexpr Extent measure(const FieldPath& path) {
    Extent extent = unpadded<T>(path);
    extent.size = aligned(extent.size, extent.alignment);
    expect(path, "size", sizeof(T), extent.size);
    return extent;
  }

  template <class T>
  constexpr Extent unpadded([[maybe_unused]] const FieldPath& path) {
    constexpr auto bits = static_cast<unsigned>(8 * sizeof(T));
    if constexpr (std::is_array_v<T>) {
      const Extent item = measure<std::remove_extent_t<T>>(FieldPath(path) << "[0]");
      return {item.size * std::extent_v<T>, item.alignment};
    } else if constexpr (requires { std::tuple_size<T>::value + sizeof(typename T::value_type); }) {
      return unpadded<typename T::value_type[std::tuple_size_v<T>]>(path);
    } else if constexpr (std::is_pointer_v<T>) {
      return {(layout.pointer_bits() + 7) / 8, layout.pointer_alignment()};
    } else if constexpr (std::is_floating_point_v<T>) {
      constexpr bool x87 = std::same_as<T, long double> && __LDBL_MANT_DIG__ == 64;
      return {x87 ? 10 : sizeof(T), layout.float_alignment(x87 ? 80 : bits)};
    } else if constexpr (plain_struct<T>) {
      return members<T>(path);
    } else if constexpr (std::is_class_v<T> || std::is_union_v<T>) {
      if (mismatch.empty())
        mismatch << (path.empty() ? FieldPath("the type") : path)
                 << " must be a plain struct: not packed, without a base, with at most 16 members";
      return {};
    } else if constexpr (requires(T vector) { vector[0]; }) {
      return {sizeof(T), layout.vector_alignment(bits)};
    } else {
      return {sizeof(T), layout.integer_alignment(bits)};
    }
  }

  template <class T>
  constexpr Extent members(const FieldPath& path) {
    Extent whole{0, layout.aggregate_alignment()};
    for_each_member(storage<T>.object, [&]<class Member>(Member, const auto&) {
      const FieldPath name = member_path(path, Member::name);
      const Extent member = measure<typename Member::type>(name);
      whole.size = aligned(whole.size, member.alignment);
      expect(name, "offset", Member::offset(), whole.size);
      whole.size += member.size;
      if (member.alignment > whole.alignment) whole.alignment = member.alignment;
    });
    return whole;
  }
};

template <class T, auto Device, unsigned LlvmMajor>
struct FirstMismatch {
  static constexpr Message message = [] {
    const auto target = as_job(Device).target;
    Message mismatch = FirstProblem<Device, LlvmMajor>::message;
    const unsigned last = LlvmMajor == 0 ? newest_llvm : LlvmMajor;
    for (unsigned major = LlvmMajor == 0 ? oldest_llvm : last; mismatch.empty() && major <= last;
         ++major) {
      LayoutComparison comparison{*DataLayout::parse(target.datalayout(major)),
                                  Message(hardware_of(target).name) << " with LLVM " << major};
      comparison.expect("", "alignment", alignof(T), comparison.measure<T>({}).alignment);
      mismatch = comparison.mismatch;
    }
    return mismatch;
  }();
};

}  // namespace detail

/// `static_assert(same_layout<Arguments, target>)` makes the compiler print the first size, offset
/// or alignment that differs on the target. Pointers are those of address space 0.
template <class T, auto Device, unsigned LlvmMajor = 0>
concept same_layout =
    detail::accepted<typename detail::Verdict<detail::FirstMismatch<T, Device, LlvmMajor>>::type>;

}  // namespace targetry
