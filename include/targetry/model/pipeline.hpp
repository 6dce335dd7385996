#pragma once

#include <targetry/base/text.hpp>

#include <array>

namespace targetry {

/// The steps between a front end's module and code generation, in order.
enum class Stage : std::uint8_t { adopt, link, inlining, optimize, lower, check };
constexpr std::array<std::string_view, 6> names_of(Stage) {
  return {"adopt", "link", "inlining", "optimize", "lower", "check"};
}
inline constexpr std::array<Stage, 6> stages = {Stage::adopt,    Stage::link,  Stage::inlining,
                                                Stage::optimize, Stage::lower, Stage::check};

/// Passes in the syntax of `opt -passes`.
struct Passes {
  Text<2047> text;

  constexpr Passes() : text("") {}  // g++ 12 cannot evaluate an array of defaulted ones.
  constexpr explicit Passes(std::string_view passes) : text(passes) {}
  constexpr operator std::string_view() const { return text; }

  /// Adds `adaptor(passes)`.
  constexpr Passes& nest(std::string_view adaptor, std::string_view passes) {
    add(adaptor).text << '(' << passes << ')';
    return *this;
  }

  constexpr Passes& add(std::string_view passes) {
    if (!passes.empty()) text << (text.length == 0 ? "" : ",") << passes;
    return *this;
  }
};

class Pipeline {
 public:
  constexpr Passes& operator[](Stage stage) { return stages_[static_cast<std::size_t>(stage)]; }
  constexpr const Passes& operator[](Stage stage) const {
    return stages_[static_cast<std::size_t>(stage)];
  }

  /// All the stages as one pipeline.
  constexpr Text<8191> text() const {
    Text<8191> all;
    for (const Passes& passes : stages_)
      if (passes.text.length != 0) all << (all.length == 0 ? "" : ",") << passes.text;
    return all;
  }

 private:
  std::array<Passes, stages.size()> stages_{};
};

}  // namespace targetry
