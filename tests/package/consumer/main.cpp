#include <targetry/llvm.hpp>

#include <llvm/Support/raw_ostream.h>

std::string assemble(targetry::Compiler& compiler, llvm::StringRef ir);

int main() {
  targetry::Compiler compiler;
  // The handler for this fatal error is installed in one unit, and needed in the other.
  llvm::outs() << assemble(compiler, R"(
    define ptx_kernel void @bad(ptr %p, float %x) {
      %r = call float @llvm.nvvm.fmin.xorsign.abs.f(float %x, float 1.0)
      store float %r, ptr %p
      ret void
    })") << '\n'
               << assemble(compiler, "define ptx_kernel void @good() { ret void }");
}
