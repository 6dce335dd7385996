#pragma once

// Runs pipeline text with LLVM's pass manager.

#include <targetry/glue/passes/conditional.hpp>
#include <targetry/glue/passes/registry.hpp>
#include <targetry/glue/support/recovery.hpp>

#include <llvm/Passes/PassBuilder.h>

namespace targetry::glue {

struct SessionPass : llvm::PassInfoMixin<SessionPass> {
  const NamedPass* pass;
  Session* session;
  /// In a pass manager that is not ours, nobody else would look at the session.
  bool reports_errors;

  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager&) const {
    if (session->failed()) return llvm::PreservedAnalyses::all();
    pass->run(module, *session);
    if (reports_errors && session->failed())
      module.getContext().emitError(llvm::toString(session->result()));
    return llvm::PreservedAnalyses::none();
  }

  void printPipeline(llvm::raw_ostream& out,
                     llvm::function_ref<llvm::StringRef(llvm::StringRef)>) const {
    out << pass->name;
  }
  static bool isRequired() { return true; }
};

inline void register_passes(llvm::PassBuilder& builder, Session& session, bool reports_errors) {
  builder.registerPipelineParsingCallback(
      [&session, reports_errors](llvm::StringRef name, llvm::ModulePassManager& passes,
                                 llvm::ArrayRef<llvm::PassBuilder::PipelineElement> inner) {
        const auto* pass =
            llvm::find_if(named_passes, [&](const NamedPass& named) { return named.name == name; });
        if (pass == std::end(named_passes) || !inner.empty()) return false;
        passes.addPass(SessionPass{{}, pass, &session, reports_errors});
        return true;
      });
  register_conditions(builder);
}

/// The passes of a pipeline that are not nested in another.
inline llvm::SmallVector<llvm::StringRef, 32> top_level_passes(llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef, 32> passes;
  while (!text.empty()) {
    int depth = 0;
    const llvm::StringRef pass = text.take_until([&](char c) {
      depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
      return c == ',' && depth == 0;
    });
    passes.push_back(pass);
    text = text.substr(pass.size() + 1);
  }
  return passes;
}

class PassRunner {
 public:
  explicit PassRunner(Session& session)
      : session_(session),
        builder_(session.machine.llvm.get(), tuning(session.plan), std::nullopt,
                 &instrumentation_) {
    instrumentation_.registerShouldRunOptionalPassCallback(
        [](llvm::StringRef, const llvm::Any& unit) {
          if (const auto* function = llvm::any_cast<const llvm::Function*>(&unit))
            return !(*function)->hasOptNone();
          const auto* loop = llvm::any_cast<const llvm::Loop*>(&unit);
          return loop == nullptr || !(*loop)->getHeader()->getParent()->hasOptNone();
        });
    register_passes(builder_, session, /*reports_errors=*/false);
    if (session.options.register_passes && !session.preparing_library)
      session.options.register_passes(builder_);
    builder_.registerModuleAnalyses(modules_);
    builder_.registerCGSCCAnalyses(components_);
    builder_.registerFunctionAnalyses(functions_);
    builder_.registerLoopAnalyses(loops_);
    builder_.crossRegisterProxies(loops_, functions_, components_, modules_);
  }

  /// One pass at a time, as LLVM's passes must not see a module that was refused.
  void run(llvm::StringRef text, llvm::Module& module) {
    for (const llvm::StringRef pass : top_level_passes(text)) {
      passes_ = llvm::ModulePassManager();
      if (llvm::Error failure = builder_.parsePassPipeline(passes_, pass))
        return session_.fail("bad pass pipeline: ", llvm::toString(std::move(failure)));
      passes_.run(module, modules_);
      if (session_.failed()) return;
    }
  }

 private:
  static llvm::PipelineTuningOptions tuning(const Plan& plan) {
    llvm::PipelineTuningOptions options;
    options.SLPVectorization = options.LoopVectorization = plan.job.opt_level >= 2;
    return options;
  }

  Session& session_;
  llvm::PassInstrumentationCallbacks instrumentation_;
  llvm::PassBuilder builder_;
  llvm::LoopAnalysisManager loops_;
  llvm::FunctionAnalysisManager functions_;
  llvm::CGSCCAnalysisManager components_;
  llvm::ModuleAnalysisManager modules_;
  llvm::ModulePassManager passes_;
};

inline void run_passes(llvm::StringRef text, llvm::Module& module, Session& session) {
  if (text.empty() || session.failed()) return;
  Guarded(std::make_unique<PassRunner>(session))->run(text, module);
}

/// A stage's passes, then the user's, whose work is verified.
inline std::string passes_of(Stage stage, const Session& session) {
  llvm::SmallVector<llvm::StringRef> parts = {ref(session.plan.pipeline[stage].text)};
  for (const Extension& extension : session.options.extensions)
    if (extension.after == stage) parts.append({extension.passes, "targetry-verify"});
  llvm::erase(parts, "");
  return llvm::join(parts, ",");
}

}  // namespace targetry::glue
