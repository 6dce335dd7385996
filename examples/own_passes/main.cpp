// Two ways for a compiler to work on the module between targetry's stages.
#include <targetry/llvm.hpp>

#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

namespace tg = targetry;

int main() {
  const llvm::ExitOnError or_exit;
  const llvm::MemoryBufferRef input("define ptx_kernel void @k() { ret void }", "k.ll");
  constexpr tg::Ptx hopper{.arch = "sm_90"};
  tg::Compiler compiler;

  const tg::Options options{
      .emit = tg::Emit::ir,
      .extensions = {{.after = tg::Stage::optimize, .passes = "function(gvn)"}}};
  llvm::outs() << or_exit(compiler.compile(hopper, input, options)).bytes;

  llvm::LLVMContext context;
  tg::Compilation compilation = or_exit(compiler.begin(hopper, {.emit = tg::Emit::assembly}));
  const auto module = or_exit(compilation.load(input, context));
  for (const tg::Stage stage : tg::stages) {
    or_exit(compilation.run(stage, *module));
    llvm::outs() << "after " << tg::name_of(stage) << ": " << module->size() << " functions\n";
  }
  llvm::outs() << or_exit(compilation.emit(*module)).bytes;
}
