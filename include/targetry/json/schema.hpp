#pragma once

#include <targetry/any.hpp>
#include <targetry/json/composites.hpp>

// JSON Schemas (draft 2020-12). They hold what the field tables say; `check` knows more.
namespace targetry::json {
namespace detail {

template <class T>
Json kind_schema() {
  Json schema = Codec<T>::schema({});
  const Problems of_defaults = check(T{});
  for (const auto& entry : schema["properties"].items()) {
    const Json value = entry.value().value("default", Json());
    const auto is_here = [&](const Problem& problem) { return problem.field == entry.key(); };
    const bool blank = value.is_string() ? value.get<std::string>().empty() : value.empty();
    const bool required = blank && std::any_of(of_defaults.begin(), of_defaults.end(), is_here);
    if (required) schema["required"].push_back(entry.key());
    // A schema is the same on every machine.
    if (required || value == host_platform) entry.value().erase("default");
  }
  return schema;
}

/// Chooses by "kind", so that a validator reports the mistakes of that kind only.
template <class Any>
Json any_target_schema() {
  Json kinds = Json::array();
  Json cases = Json::array();
  for_each_kind<Any>([&]<class T>(const T&) {
    kinds.push_back(T::kind);
    const Json is_this_kind = {{"properties", {{"kind", {{"const", T::kind}}}}},
                               {"required", Json::array({"kind"})}};
    cases.push_back({{"if", is_this_kind}, {"then", kind_schema<T>()}});
  });
  return {{"type", "object"},
          {"required", Json::array({"kind"})},
          {"properties", {{"kind", {{"description", "The kind of target."}, {"enum", kinds}}}}},
          {"allOf", cases}};
}

inline Json titled(std::string_view title, const Json& body) {
  Json schema = {{"$schema", "https://json-schema.org/draft/2020-12/schema"}, {"title", title}};
  schema.update(body);
  return schema;
}

}  // namespace detail

template <class Any = AnyJob>
Json target_schema() {
  return detail::titled("targetry target", detail::any_target_schema<Any>());
}

template <class Any = AnyJob>
Json job_schema() {
  Json schema = detail::Codec<Properties>::schema({});
  Json& target = schema["properties"]["target"];
  target = {{"description", target["description"]}};
  target.update(detail::any_target_schema<Any>());
  schema["required"] = Json::array({"target"});
  return detail::titled("targetry job", schema);
}

}  // namespace targetry::json
