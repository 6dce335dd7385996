// Compiles one kernel for an NVIDIA GPU, an AMD GPU and this machine, and runs it here.
#include "jit.hpp"

#include <targetry/llvm.hpp>

#include <llvm/Support/Format.h>
#include <llvm/Support/MemoryBuffer.h>

namespace tg = targetry;

constexpr tg::Ptx hopper{.arch = "sm_90"};
constexpr tg::Job mi250{.target = tg::Gcn{.arch = "gfx90a"}, .always_inline = true};
static_assert(tg::valid<hopper> && tg::valid<mi250>);

int main(int argc, char** argv) {
  const llvm::ExitOnError or_exit("saxpy: ");
  if (argc != 2) or_exit(llvm::createStringError("give the path of saxpy.ll"));
  const auto kernel = or_exit(llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(argv[1])));

  tg::Compiler compiler;
  const auto ptx = or_exit(compiler.compile(hopper, *kernel, {.emit = tg::Emit::assembly}));
  const auto hsaco = or_exit(compiler.compile(mi250, *kernel));
  const auto object = or_exit(compiler.compile(tg::host(), *kernel));

  float x[] = {1, 2, 3, 4};
  float y[] = {10, 20, 30, 40};
  Jit(object.bytes).launch(object.kernels[0].symbol, &y[0], &x[0], 2.0F, 4);

  llvm::outs() << "sm_90:  " << ptx.bytes.size() << " bytes of PTX\n"
               << "gfx90a: " << hsaco.bytes.size() << " bytes of hsaco, "
               << hsaco.kernels[0].registers.value_or(0) << " registers\n"
               << "native: 2 * x + y =";
  for (const double value : y) llvm::outs() << llvm::format(" %g", value);
  llvm::outs() << '\n';
}
