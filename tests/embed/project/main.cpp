#include <app/chips.hpp>

#include <cstdio>

constexpr targetry::Job expected{
    .target = acme::Dsp{.note = "\"; */ \\ \n#error ?\?/ é1",
                        .bias = INT64_MIN,
                        .gain = 0.1F,
                        .banks = {targetry::Mode::off, targetry::Mode::on}},
    .debug_info = targetry::DebugInfo::lines};
static_assert(targetry::hash(app::chips::_2_odd) == targetry::hash(expected));

int main() { std::printf("%u\n", app::chips::default_.lanes); }
