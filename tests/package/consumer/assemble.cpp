#include <targetry/llvm.hpp>

std::string assemble(targetry::Compiler& compiler, llvm::StringRef ir) {
  auto ptx = compiler.compile(targetry::Ptx{.arch = "sm_75"}, {ir, "k.ll"},
                              {.emit = targetry::Emit::assembly});
  return ptx ? ptx->bytes : llvm::toString(ptx.takeError());
}
