#pragma once

#include <targetry/any.hpp>
#include <targetry/json/composites.hpp>

namespace targetry::json {
namespace detail {

/// A document without "kind" that holds a target is taken for a job whose "target" is misspelt.
inline bool describes_job(const Json& json) {
  const auto is_target = [](const Json& member) { return member.contains("kind"); };
  return json.contains("target") || (json.is_object() && !json.contains("kind") &&
                                     std::any_of(json.begin(), json.end(), is_target));
}

template <TargetOrJob T>
void read_and_check(const Json& json, T& value, const Place& root, Llvm llvm) {
  incomplete_table<T>().refuse();
  Codec<T>::read(json, value, root, {});
  if (json.is_object()) root.errors.add(root.path, check(value, llvm));
}

template <Target T>
void read_document(const Json& json, T& target, const Place& root, Llvm llvm) {
  if (json.contains("target")) return root.refuse("expected a target, got a job");
  if constexpr (HasKind<T>) {
    const std::string_view kinds[] = {T::kind};
    if (!read_kind(json, root, kinds)) return;
  }
  read_and_check(json, target, root, llvm);
}

template <class T>
void read_document(const Json& json, Job<T>& job, const Place& root, Llvm llvm) {
  if (!json.contains("target")) return read_document(json, job.target, root, llvm);
  read_and_check(json, job, root, llvm);
}

template <class... T>
void read_document(const Json& json, std::variant<Job<T>...>& any, const Place& root, Llvm llvm) {
  const std::string_view kinds[] = {T::kind...};
  const bool is_job = describes_job(json);
  std::optional<std::size_t> index;
  if (!is_job)
    index = read_kind(json, root, kinds);
  else if (json.contains("target"))
    index = read_kind(json["target"], root.member("target"), kinds);
  else
    root.member("target").refuse("target is missing");

  if (index) {
    for_each_kind<std::variant<Job<T>...>>([&]<class Kind>(const Kind&) {
      if (Kind::kind == kinds[*index])
        read_document(json, any.template emplace<Job<Kind>>(), root, llvm);
    });
  } else if (is_job) {
    // The properties can be judged without the target.
    Json rest = json;
    rest.erase("target");
    Properties properties;
    Codec<Properties>::read(rest, properties, root, {});
  }
}

}  // namespace detail

/// Reads and checks a target or a job. `T` is a target type, a `Job`, or the `AnyJob` of a
/// `TargetList`; the last two take a bare target as the default job on it. `source` starts each
/// error.
template <class T = AnyJob>
Checked<T> read(std::string_view text, Llvm llvm = {}, std::string_view source = {}) {
  Checked<T> result;
  detail::Errors errors(source);
  if (const std::optional<Json> json = detail::parse_document(text, errors))
    detail::read_document(*json, result.value, {errors, "$"}, llvm);
  result.errors = errors.take();
  return result;
}

template <class T = AnyJob>
Checked<T> read_file(const std::string& path, Llvm llvm = {}) {
  const Checked<std::string> text = detail::file_text(path);
  return text ? read<T>(*text, llvm, path) : Checked<T>{.errors = text.errors};
}

}  // namespace targetry::json
