#include <targetry/llvm.hpp>

#include <llvm/Support/raw_ostream.h>

namespace tg = targetry;

struct Dsp {
  static constexpr std::string_view kind = "dsp";
  bool multiplier = true;
  static constexpr auto fields = tg::describe(tg::field<&Dsp::multiplier>{"The M extension."});

  constexpr std::string_view triple() const { return "riscv32-unknown-elf"; }
  constexpr std::string_view datalayout(unsigned) const { return "e-m:e-p:32:32-i64:64-n32-S128"; }
  constexpr void configure(tg::Plan& plan) const { plan.features = multiplier ? "+m" : ""; }
};
static_assert(tg::conforms<Dsp>);

int main() {
  const llvm::ExitOnError or_exit;
  const llvm::MemoryBufferRef module(
      "define i32 @square(i32 %x) { %y = mul i32 %x, %x  ret i32 %y }", "square.ll");
  tg::Compiler compiler;
  or_exit(compiler.verify(Dsp{}));
  llvm::outs() << or_exit(compiler.compile(Dsp{}, module, {.emit = tg::Emit::assembly})).bytes;
}
