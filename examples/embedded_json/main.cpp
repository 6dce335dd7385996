// JSON files as constants. The program itself does not use nlohmann_json.

#include "devices.hpp"

#include <iostream>

namespace tg = targetry;

static_assert(devices::h100 == tg::Ptx{.arch = "sm_90a"});
static_assert(devices::mi300x_tuned.opt_level == 3);
static_assert(tg::valid<devices::wasm32>);

int main() { std::cout << tg::runtime_slug(devices::mi300x_tuned).view() << '\n'; }
