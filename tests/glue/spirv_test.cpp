// The SPIR-V back end keeps state in the process. None of it may show.
#include "support/glue.hpp"

#include <llvm/Support/CommandLine.h>

#include <future>
#include <set>

#if LLVM_VERSION_MAJOR >= 20
namespace {

constexpr std::string_view float_add = "SPV_EXT_shader_atomic_float_add";

/// LLVM decorates the `nsw` only if it may use the extension for that.
Outcome compile_with(std::string_view extensions) {
  return compile(
      tg::Spirv{.extensions = extensions, .validate = false},
      "define spir_kernel void @k(ptr addrspace(1) %p, i32 %n) { %x = mul nsw i32 %n, %n "
      "store i32 %x, ptr addrspace(1) %p  ret void }",
      {.emit = tg::Emit::assembly});
}

constexpr std::string_view no_wrap = "SPV_KHR_no_integer_wrap_decoration";
llvm::cl::Option& option() { return *llvm::cl::getRegisteredOptions().lookup("spirv-ext"); }

}  // namespace

TEST_CASE("a SPIR-V extension reaches only the compile that asks for it") {
  const std::string plain = compile_with("").bytes;
  const std::string extended = compile_with(no_wrap).bytes;
  CHECK(extended == has("NoSignedWrap"));
  CHECK_FALSE(plain == has("NoSignedWrap"));
  const auto alternate = [&] {
    int wrong = 0;
    for (int i = 0; i < 20; ++i)
      wrong += int{compile_with("").bytes != plain} + int{compile_with(no_wrap).bytes != extended};
    return wrong;
  };
  auto other = std::async(std::launch::async, alternate);
  CHECK(alternate() + other.get() == 0);
  CHECK(option().getNumOccurrences() == 0);
}

TEST_CASE("SPIR-V does not depend on what was compiled before") {
  const auto chain = [](int blocks) {
    std::string ir = "define spir_kernel void @k(ptr addrspace(1) %p) { br label %b0\n";
    for (int i = 0; i < blocks; ++i)
      ir += "b" + std::to_string(i) + ": store volatile i32 " + std::to_string(i) +
            ", ptr addrspace(1) %p  br label %b" + std::to_string(i + 1) + '\n';
    ir += "b" + std::to_string(blocks) + ": ret void }";
    return compile(tg::Job{.target = tg::Spirv{.validate = false}, .opt_level = 0}, ir, {}).bytes;
  };
  std::set<std::string> binaries;
  for (int i = 0; i < 150; ++i) binaries.insert(chain(1 + i % 3 * 4));
  CHECK(binaries.size() == 3);
}

TEST_CASE("the host's own SPIR-V extensions are neither used nor lost") {
  option().addOccurrence(0, "spirv-ext", "+" + std::string(no_wrap));
  CHECK(compile_with(float_add).error == has("this program has set LLVM's option --spirv-ext"));
  CHECK(option().getNumOccurrences() == 1);
  option().reset();
}

TEST_CASE("a fatal error in the SPIR-V back end leaves it free for the next compile") {
  const std::string before = compile_with("").bytes;
  const Outcome failed = compile(tg::Spirv{}, R"(
declare spir_func float @_Z21__spirv_AtomicFAddEXTPU3AS1fiif(ptr addrspace(1), i32, i32, float)
define spir_kernel void @k(ptr addrspace(1) %p) {
  call spir_func float @_Z21__spirv_AtomicFAddEXTPU3AS1fiif(ptr addrspace(1) %p, i32 1, i32 0, float 1.0)
  ret void
})",
                                 {});
  CHECK(failed.error == has(std::string(float_add)));
  CHECK(compile_with("").bytes == before);
}

TEST_CASE("LLVM knows each extension that the table gives it") {
  tg::FeatureText all;
  for (std::string_view rest = tg::spirv_extensions; !rest.empty();)
    if (const std::string_view name = tg::detail::take_until(rest, ',');
        tg::first_llvm_for_spirv_extension(name) <= LLVM_VERSION_MAJOR)
      all << (all.empty() ? "" : ",") << name;
  CHECK(compile_with(all).error == "");
}

TEST_CASE("what the validator rejects is not handed out") {
  const Folder tools;
  tools.write("spirv-val", "#!/bin/sh\necho a bad word; exit 1");
  tg::Compiler own({.tool_directories = {tools.path()}});
  const llvm::MemoryBufferRef input("define spir_kernel void @k() { ret void }", "k");
  CHECK(Outcome(own.compile(tg::Spirv{}, input)).error == has("a bad word"));
  CHECK(Outcome(own.compile(tg::Spirv{.validate = false}, input)).error == "");
}
#else
TEST_CASE("SPIR-V on LLVM 19 is a clear error") {
  CHECK(compile(tg::Spirv{}, "").error == "LLVM 19 has no SPIR-V back end; link LLVM 20 or later");
}
#endif
