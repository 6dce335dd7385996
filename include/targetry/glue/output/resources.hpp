#pragma once

// Reads each kernel's registers, spills and scratch from what the tools report.

#include <targetry/glue/session.hpp>

#include <llvm/BinaryFormat/MsgPackDocument.h>
#include <llvm/Object/ELFObjectFile.h>

namespace targetry::glue {

inline llvm::StringMap<Kernel*> by_symbol(std::vector<Kernel>& kernels) {
  llvm::StringMap<Kernel*> index;
  for (Kernel& kernel : kernels) index[kernel.symbol] = &kernel;
  return index;
}

/// Reads the log of `ptxas -v`.
inline void read_assembler_log(llvm::StringRef log, std::vector<Kernel>& kernels) {
  const llvm::StringMap<Kernel*> index = by_symbol(kernels);
  Kernel* kernel = nullptr;
  for (const llvm::StringRef line : llvm::split(log, '\n')) {
    const auto number_before = [&](llvm::StringRef words) -> std::optional<std::uint64_t> {
      const std::size_t end = line.find(words);
      std::uint64_t number = 0;
      if (end == llvm::StringRef::npos ||
          line.take_front(end).rsplit(' ').second.getAsInteger(10, number))
        return std::nullopt;
      return number;
    };
    if (const llvm::StringRef name = line.split("Function properties for ").second.trim();
        !name.empty())
      kernel = index.lookup(name);
    if (kernel == nullptr) continue;
    if (const auto bytes = number_before(" bytes stack frame")) kernel->scratch_bytes = bytes;
    if (const auto bytes = number_before(" bytes cumulative stack size"))
      kernel->scratch_bytes = bytes;
    if (const auto bytes = number_before(" bytes spill stores")) kernel->spills = *bytes / 4;
    if (const auto count = number_before(" registers")) kernel->registers = count;
    if (const auto bytes = number_before(" bytes smem")) kernel->shared_bytes = *bytes;
  }
}

inline bool load_metadata(llvm::StringRef code, llvm::msgpack::Document& document) {
  auto object = llvm::expectedToOptional(llvm::object::ELF64LEFile::create(code));
  if (!object || !object->getHeader().checkMagic())
    return document.fromYAML(
        code.rsplit("\t.amdgpu_metadata\n").second.split("\t.end_amdgpu_metadata").first);
  bool found = false;
  for (const auto& section : llvm::cantFail(object->sections())) {
    if (section.sh_type != llvm::ELF::SHT_NOTE) continue;
    llvm::Error failure = llvm::Error::success();
    for (const auto& note : object->notes(section, failure))
      if (note.getType() == llvm::ELF::NT_AMDGPU_METADATA)
        found =
            document.readFromBlob(note.getDescAsStringRef(section.sh_addralign), /*Multi=*/false);
    llvm::consumeError(std::move(failure));
  }
  return found;
}

/// Reads the HSA metadata of an object, or of assembly.
inline void read_code_object_metadata(llvm::StringRef code, std::vector<Kernel>& kernels) {
  llvm::msgpack::Document document;
  if (!load_metadata(code, document) || !document.getRoot().isMap()) return;
  const llvm::StringMap<Kernel*> index = by_symbol(kernels);
  for (llvm::msgpack::DocNode& node :
       document.getRoot().getMap()["amdhsa.kernels"].getArray(/*Convert=*/true)) {
    llvm::msgpack::MapDocNode& entry = node.getMap(/*Convert=*/true);
    const auto number = [&](llvm::StringRef key) -> std::uint64_t {
      return entry[key].getKind() == llvm::msgpack::Type::UInt ? entry[key].getUInt() : 0;
    };
    Kernel* kernel = entry[".symbol"].isString()
                         ? index.lookup(entry[".symbol"].getString().drop_back(3))
                         : nullptr;
    if (kernel == nullptr) continue;
    kernel->registers = number(".vgpr_count");
    kernel->spills = number(".vgpr_spill_count") + number(".sgpr_spill_count");
    kernel->scratch_bytes = number(".private_segment_fixed_size");
    kernel->shared_bytes = number(".group_segment_fixed_size");
  }
}

inline void check_budget(Session& session) {
  const Budget& budget = session.plan.job.budget;
  for (const Kernel& kernel : session.artifact.kernels) {
    const auto over = [&](const std::optional<std::uint64_t>& used, std::uint64_t limit,
                          const char* what, const char* field) {
      if (!used)
        session.fail("in kernel '", kernel.name, "': the tools did not report its ", what,
                     ", which budget.", field, " limits");
      else if (*used > limit)
        session.fail("in kernel '", kernel.name, "': it uses ", *used, ' ', what, ", but budget.",
                     field, " allows ", limit);
    };
    if (budget.max_registers != 0)
      over(kernel.registers, budget.max_registers, "registers", "max_registers");
    if (budget.no_scratch) over(kernel.scratch_bytes, 0, "bytes of scratch", "no_scratch");
    if (budget.no_spills) over(kernel.spills, 0, "spilled registers", "no_spills");
  }
}

}  // namespace targetry::glue
