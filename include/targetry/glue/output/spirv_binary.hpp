#pragma once

#include <targetry/glue/session.hpp>
#include <targetry/glue/support/locations.hpp>

#include <llvm/Support/Endian.h>

namespace targetry::glue {

inline bool is_spirv(llvm::StringRef code) { return code.starts_with("\x03\x02\x23\x07"); }

/// The back end imports each function that it has not built in, and can use types and extensions
/// on its own.
inline void confirm_spirv(const llvm::Module& module, llvm::StringRef code, Session& session) {
  constexpr std::size_t word = 4, header = 5 * word;
  constexpr unsigned extension = 10, entry_point = 15, float_type = 22, decorate = 71, linkage = 41,
                     import = 1;
  const Plan& plan = session.plan;
  llvm::StringSet<> kernels;
  for (llvm::StringRef rest = code.substr(header); rest.size() >= word;) {
    const std::uint32_t first = llvm::support::endian::read32le(rest.data());
    const llvm::StringRef words = rest.take_front(word * std::max(1U, first >> 16));
    rest = rest.substr(words.size());
    const auto number = [&](std::size_t index) {
      return index * word < words.size()
                 ? llvm::support::endian::read32le(words.data() + index * word)
                 : 0;
    };
    const auto text = [&](std::size_t index) {
      return words.substr(index * word).split('\0').first;
    };
    const unsigned opcode = first & 0xffff;
    if (opcode == entry_point) kernels.insert(text(3));
    if (opcode == float_type &&
        (plan.rules.missing_types & (number(2) == 16   ? Types::f16
                                     : number(2) == 32 ? Types::f32
                                     : number(2) == 64 ? Types::f64
                                                       : Types::wide_floats)) != 0)
      session.fail("a variable or argument holds floats of ", number(2), " bits, which ", plan.name,
                   " lacks in this job; hold them as integers");
    if (opcode == extension && !detail::is_listed(plan.features, concat('+', text(1))))
      session.fail("the code needs ", text(1), "; add it to the target's extensions");
    if (opcode == decorate && number(2) == linkage && number(words.size() / word - 1) == import &&
        !text(3).starts_with("__spirv_BuiltIn")) {
      const llvm::GlobalValue* global = module.getNamedValue(text(3));
      session.fail("undefined symbol ", global != nullptr ? readable_name(*global) : text(3).str(),
                   ", which is not built into ", plan.name,
                   "; define it, or link a library that does (--link)");
    }
  }
  for (const Kernel& kernel : session.artifact.kernels)
    if (!kernels.contains(kernel.symbol))
      session.fail("the back end dropped the kernel '", kernel.name, '\'');
}

}  // namespace targetry::glue
