// RUN: compiles
#include <targetry/any.hpp>

template <class... Job>
constexpr bool all_conform(std::type_identity<std::variant<Job...>>) {
  return ((targetry::conforms<decltype(Job::target)> && targetry::conforms<Job>) && ...);
}

static_assert(all_conform(std::type_identity<targetry::AnyJob>{}));
