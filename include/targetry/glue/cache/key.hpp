#pragma once

#include <targetry/glue/cache/entry.hpp>
#include <targetry/glue/output/emit.hpp>

#include <llvm-c/Core.h>

namespace targetry::glue {

/// What produced a result, besides the job and its inputs.
struct Versions {
  std::string targetry{library_version};
  std::string llvm = [] {
    // The shared library can be newer than the headers.
    unsigned major = 0, minor = 0, patch = 0;
    LLVMGetVersion(&major, &minor, &patch);
    return concat(major, '.', minor, '.', patch);
  }();
};

/// Empty if the result must not be cached.
inline std::string cache_key(Session& session, llvm::MemoryBufferRef input,
                             const Versions& versions) {
  const Plan& plan = session.plan;
  const auto& [emit_form, entries, libraries, extensions, register_passes, passes_version,
               measure] = session.options;
  const LibrarySet* library_set = LibrarySet::of(session);
  if (library_set == nullptr || (register_passes && passes_version.empty())) return {};

  std::string stream;
  EntryWriter write(stream);
  const auto text = [&](std::string_view part) { write(std::string(part)); };
  write(versions.targetry, versions.llvm, plan.job_hash, static_cast<std::uint64_t>(emit_form),
        entries);
  write(digest(input.getBuffer()), input.getBufferIdentifier().str(), library_set->key(),
        passes_version);
  // The job's hash cannot see what a target's code, or its user, put in the plan.
  for (const std::string_view part :
       {plan.triple.view(), plan.cpu.view(), plan.features.view(), plan.abi.view(),
        plan.datalayout.view(), plan.library_pipeline.text.view(), plan.operations})
    text(part);
  for (const Stage stage : stages) text(plan.pipeline[stage].text);
  const auto attributes = [&](const auto& list) {
    write(std::uint64_t{list.size()});
    for (const auto& [name, value] : list) text(concat(name, '=', value));
  };
  attributes(plan.function_attributes);
  attributes(plan.kernels.attributes);
  attributes(plan.module_flags);
  attributes(plan.library_constants);
  text(plan.backend.skipped_passes);
  write(std::uint64_t{extensions.size()}, std::uint64_t{measures(session)});
  for (const Extension& extension : extensions)
    write(static_cast<std::uint64_t>(extension.after), extension.passes);

  if (needs_image_tool(session)) {
    const auto tool = llvm::expectedToOptional(find_tool(plan.image_tool, plan, session.settings));
    if (!tool) return {};
    write(*tool, file_stamp(*tool));
    for (const auto& argument : plan.image_tool.arguments) text(argument);
  }
  return digest(stream);
}

}  // namespace targetry::glue
