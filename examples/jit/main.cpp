// A JIT that learns its device at run time, and keeps what it compiles.
#include <targetry/any.hpp>
#include <targetry/llvm.hpp>

#include <llvm/Support/MemoryBuffer.h>

namespace tg = targetry;

int main(int argc, char** argv) {
  const llvm::ExitOnError or_exit("jit: ");
  if (argc != 4) or_exit(llvm::createStringError("usage: example-jit DEVICE KERNEL CACHE_FOLDER"));
  const auto kernel = or_exit(llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(argv[2])));

  // A real one would ask the driver: hipDeviceProp_t::gcnArchName, or the compute capability.
  const tg::Result<tg::AnyJob> device = tg::parse_target(argv[1], tg::linked_llvm());
  if (!device) or_exit(llvm::createStringError(device.error.view()));
  const tg::Plan plan = std::visit(
      [](auto job) {
        job.fp.contract = true;
        return tg::plan(job, tg::linked_llvm());
      },
      *device);

  tg::Compiler compiler({.memory_cache_bytes = 64 << 20, .cache_directory = argv[3]});
  for (int launch = 0; launch < 2; ++launch) {
    const auto code = or_exit(compiler.compile(plan, *kernel, {.emit = tg::Emit::assembly}));
    llvm::outs() << plan.name.view() << (code.from_cache ? ": cached\n" : ": compiled\n");
  }
}
