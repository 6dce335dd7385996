#include "json/support.hpp"

#include <map>
#include <random>

namespace {

enum class Bank : std::uint8_t { x, y };

struct Port {
  std::int16_t offset = 0;
  bool wide = false;
  static constexpr auto fields =
      tg::describe(tg::field<&Port::offset>{""}, tg::field<&Port::wide>{""});
  constexpr bool operator==(const Port&) const = default;
};

/// Has the types of field that no built-in target has.
struct Exotic {
  static constexpr std::string_view kind = "exotic";
  std::int64_t bias = 0;
  std::uint64_t mask = 0;
  float gain = 1;
  Bank bank = Bank::x;
  std::array<unsigned, 2> shape{};
  tg::List<Port, 3> ports{};
  static constexpr auto fields = tg::describe(
      tg::field<&Exotic::bias>{""}, tg::field<&Exotic::mask>{""}, tg::field<&Exotic::gain>{""},
      tg::field<&Exotic::bank>{""}, tg::field<&Exotic::shape>{""}, tg::field<&Exotic::ports>{""});
  constexpr bool operator==(const Exotic&) const = default;
  constexpr std::string_view triple() const { return "riscv32"; }
  constexpr std::string_view datalayout(unsigned) const { return "e"; }
};

using Any = tg::BuiltinTargets::with<Exotic>::AnyJob;
using Random = std::mt19937_64;

template <class T>
void randomize(T& value, tg::detail::Limits limits, Random& random) {
  const auto one_of = [&](const auto& options) { return options[random() % std::size(options)]; };
  if constexpr (std::same_as<T, bool>) {
    value = random() % 2 == 0;
  } else if constexpr (tg::NamedEnum<T>) {
    value = static_cast<T>(random() % names_of(value).size());
  } else if constexpr (std::is_floating_point_v<T>) {
    value = static_cast<T>(random()) / 7;
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    const std::uint64_t bits = random() >> (random() % 64);
    const std::uint64_t number = random() % 4 == 0 ? ~bits : bits;
    value = static_cast<T>(number <= limits.max ? number : number % (limits.max + 1));
  } else if constexpr (std::same_as<T, tg::Version>) {
    value = {static_cast<unsigned>(random() % 10), static_cast<unsigned>(random() % 10)};
  } else if constexpr (std::same_as<T, tg::Layouts>) {
    constexpr const char* layouts[] = {"e", "E-p:32:32", "e-i64:64"};
    value = one_of(layouts);
    if (random() % 2 == 0) value.add({21, one_of(layouts)});
  } else if constexpr (tg::StringLike<T>) {
    constexpr const char* texts[] = {"", "+a", "+\"\\\n", "-\xC3\xA9", "avr", "arm-eabi"};
    value = limits.choices.empty() ? one_of(texts) : one_of(limits.choices);
  } else {
    if constexpr (requires { value.push_back({}); }) {
      value = {};
      for (std::size_t size = random() % (T::capacity + 1); size > 0; --size) value.push_back({});
    }
    for (auto& item : value)
      tg::detail::for_each_leaf(item,
                                [&](auto&, auto& leaf, auto) { randomize(leaf, limits, random); });
  }
}

/// Changes fields at random, and undoes each change that makes the job invalid.
template <class T>
void wander(tg::Job<T>& job, Random& random) {
  tg::detail::for_each_leaf(job, [&](auto&, auto& leaf, tg::detail::Limits limits) {
    if (random() % 3 != 0) return;
    const auto before = leaf;
    randomize(leaf, limits, random);
    if (!tg::check(job).empty()) leaf = before;
  });
}

void for_random_jobs(const auto& visit) {
  tg::for_each_kind<Any>([&]<class T>(const T&) {
    Random random(tg::hash(T{}));  // NOLINT(bugprone-random-generator-seed): reproducible
    tg::Job<T> job;
    for (int tries = 0; tries < 10'000 && !tg::check(job).empty(); ++tries) {
      job = {};
      tg::detail::for_each_leaf(job.target, [&](auto&, auto& leaf, tg::detail::Limits limits) {
        if (random() % 2 == 0) randomize(leaf, limits, random);
      });
    }
    REQUIRE(problems_of(job).empty());
    for (int i = 0; i < 150; ++i) {
      const tg::Job<T> before = job;
      wander(job, random);
      visit(job, before);
    }
  });
}

}  // namespace

static_assert(tg::conforms<Exotic>);

TEST_CASE("a round trip keeps the value and the hash") {
  for_random_jobs([]<class T>(const tg::Job<T>& job, const auto&) {
    const std::string text = tg::json::dump(tg::json::write(job));
    const auto any = tg::json::read<Any>(text);
    REQUIRE_MESSAGE(any, lines(any.errors));
    CHECK_MESSAGE(std::get<tg::Job<T>>(*any) == job, text);
    CHECK(tg::hash(std::get<tg::Job<T>>(*any)) == tg::hash(job));
    CHECK(*tg::json::read<T>(tg::json::write(job.target).dump()) == job.target);
  });
}

TEST_CASE("jobs have one hash exactly if they mean the same, and diff agrees") {
  std::map<std::uint64_t, std::string> meaning_of;
  std::map<std::string, std::uint64_t> hash_of;
  for_random_jobs([&](const auto& job, const auto& before) {
    const std::uint64_t hash = tg::hash(job);
    const std::string meaning =
        tg::json::write(tg::retarget(job, tg::normalized(job.target))).dump();
    CHECK(meaning_of.emplace(hash, meaning).first->second == meaning);
    CHECK(hash_of.emplace(meaning, hash).first->second == hash);
    CHECK(tg::diff(job, before).empty() == (hash == tg::hash(before)));
  });
  CHECK(meaning_of.size() > 100 * std::variant_size_v<Any>);
}

TEST_CASE("a damaged document is refused, or gives a valid job") {
  Random random(1);  // NOLINT(bugprone-random-generator-seed): reproducible
  unsigned refused = 0;
  for_random_jobs([&](const auto& job, const auto&) {
    std::string text = tg::json::write(job).dump();
    text[random() % text.size()] = static_cast<char>(random());
    const auto any = tg::json::read<Any>(text);
    refused += any ? 0U : 1U;
    if (any) CHECK(std::visit([](const auto& read) { return problems_of(read); }, *any).empty());
  });
  CHECK(refused > 100);
}

TEST_CASE("signed numbers and fixed arrays keep to their ranges") {
  CHECK(errors_in<Exotic>(R"({"kind": "exotic", "ports": [{}, {"offset": -32769}], "shape": [1],
                              "gain": 1e39, "mask": 18446744073709551616})") ==
        "$.ports[1].offset: expected an integer from -32768 to 32767, got -32769\n"
        "$.shape: holds exactly 2 items, got 1\n"
        "$.gain: expected a number that the field can hold, got 1e+39\n"
        "$.mask: expected an integer from 0 to 18446744073709551615, got 1.8446744073709552e+19");
}
