#include "json/support.hpp"

using tg::json::with_settings;

namespace {
const tg::AnyJob navi = tg::Job{.target = tg::Gcn{.arch = "gfx1100"}};
}

TEST_CASE("settings reach properties, groups and the target") {
  CHECK(holds(with_settings(navi, {"inline_kernel_body=false", "fp.contract=true", "wave_size=32",
                                   "target.wave_size=64", "debug_info=lines"}),
              tg::Job{.target = tg::Gcn{.arch = "gfx1100", .wave_size = 64},
                      .inline_kernel_body = false,
                      .debug_info = tg::DebugInfo::lines,
                      .fp = {.contract = true}}));
  CHECK(*with_settings(tg::Ptx{"sm_90"}, {"ptx_version=8.0"}) == tg::Ptx{"sm_90", {8, 0}});
  CHECK(*with_settings(tg::Custom{}, {"triple=avr", "cpu=3", R"(datalayout={"20": "e"})",
                                      "address_spaces.all_ones_null=[3]"}) ==
        tg::Custom{.triple = "avr",
                   .cpu = "3",
                   .datalayout = {{20, "e"}},
                   .address_spaces = {.all_ones_null = {3}}});
}

TEST_CASE("only the result of all settings is checked") {
  CHECK(with_settings(navi, {"xnack=on", "arch=GFX90A"}));
  CHECK(lines(with_settings(navi, {"xnack=on"}).errors) == "target.xnack: gfx1100 has no xnack");
  CHECK_FALSE(with_settings(navi, {"arch=gfx950"}, 19));
}

TEST_CASE("settings are as strict as files") {
  CHECK(lines(with_settings(navi, {"always_inline=never", "opt_level=-1", "wavesize=64",
                                   "contract=true", "always_inline"})
                  .errors) ==
        "always_inline: expected true or false, got the string 'never'\n"
        "opt_level: expected an integer from 0 to 3, got -1\n"
        "unknown field 'wavesize'; did you mean wave_size?\n"
        "unknown field 'contract'; did you mean fp.contract?\n"
        "a setting is FIELD=VALUE, got 'always_inline'");
}
