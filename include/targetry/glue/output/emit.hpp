#pragma once

#include <targetry/glue/load.hpp>
#include <targetry/glue/output/codegen.hpp>
#include <targetry/glue/output/resources.hpp>
#include <targetry/glue/output/tool.hpp>

namespace targetry::glue {

/// Whether a compile must go on until it knows the kernels' resources.
inline bool measures(const Session& session) {
  const Plan& plan = session.plan;
  if (plan.job.budget != Budget{}) return true;
  if (!session.options.measure || plan.backend.resources == ResourceSource::none) return false;
  return plan.backend.resources != ResourceSource::assembler_log ||
         llvm::expectedToOptional(find_tool(plan.image_tool, plan, session.settings));
}

/// Whether a compile runs the plan's outside tool.
inline bool needs_image_tool(const Session& session) {
  const ImageTool& tool = session.plan.image_tool;
  const Emit form = session.options.emit;
  return !tool.program.empty() &&
         (form == Emit::image || (form == Emit::object && tool.reads_assembly) ||
          (session.plan.backend.resources == ResourceSource::assembler_log && measures(session)));
}

inline void validate(llvm::StringRef code, Session& session) {
  const Plan& plan = session.plan;
  const ImageTool validator{.program = plan.backend.validator, .writes_output = false};
  if (validator.program.empty() ||
      !llvm::expectedToOptional(find_tool(validator, plan, session.settings)))
    return;
  if (llvm::Error failure = run_tool(validator, plan, session.settings, code).takeError())
    session.fail("LLVM " LLVM_VERSION_STRING " made invalid code for ", plan.name,
                 "; try another opt_level or LLVM, or turn off the target's validate if the "
                 "validator is too old. ",
                 llvm::toString(std::move(failure)));
}

inline std::string code_of(llvm::Module& module, Session& session, bool assembly) {
  if (!session.plan.backend.exists) return assembly ? concat(module) : to_bitcode(module);
  std::string code = generate_code(
      module, session,
      assembly ? llvm::CodeGenFileType::AssemblyFile : llvm::CodeGenFileType::ObjectFile);
  if (!assembly && !session.failed()) validate(code, session);
  return code;
}

/// Fills in the artifact's bytes, and the resources that come to light on the way.
inline void emit(llvm::Module& module, Session& session) {
  if (session.failed()) return;
  const Plan& plan = session.plan;
  const Emit form = session.options.emit;
  Artifact& artifact = session.artifact;
  if (form == Emit::ir) artifact.bytes = concat(module);
  if (form == Emit::bitcode) artifact.bytes = to_bitcode(module);
  const bool wants_code = form != Emit::ir && form != Emit::bitcode;
  if (!wants_code && !measures(session)) return;

  std::string code =
      code_of(module, session, form == Emit::assembly || plan.image_tool.reads_assembly);
  if (session.failed()) return;
  if (plan.backend.resources == ResourceSource::code_object_metadata)
    read_code_object_metadata(code, artifact.kernels);
  if (needs_image_tool(session)) {
    auto result = run_tool(plan.image_tool, plan, session.settings, code);
    if (!session.succeeded(result.takeError())) return;
    if (plan.backend.resources == ResourceSource::assembler_log)
      read_assembler_log(result->log, artifact.kernels);
    if (form != Emit::assembly) code = std::move(result->output);
  }
  check_budget(session);
  if (wants_code) artifact.bytes = std::move(code);
}

}  // namespace targetry::glue
