#pragma once

// Runs a program outside LLVM, without a shell.

#include <targetry/glue/options.hpp>
#include <targetry/glue/support/files.hpp>
#include <targetry/model/plan.hpp>

#include <llvm/Config/llvm-config.h>

#include <csignal>
#include <cstdlib>
#include <future>

namespace targetry::glue {

inline llvm::Expected<std::string> find_tool(const ImageTool& tool, const Plan& plan,
                                             const Settings& settings) {
  const llvm::StringRef program = ref(tool.program);
  const std::string versioned = concat(program, '-', LLVM_VERSION_MAJOR);
  std::vector<std::string> folders = settings.tool_directories;
  const auto find_in_folders = [&]() -> std::string {
    for (const std::string& folder : folders)
      if (std::string path = concat(folder, '/', program); llvm::sys::fs::can_execute(path))
        return path;
    return {};
  };
  const auto find_on_path = [](llvm::StringRef name) -> std::string {
    const auto path = llvm::sys::findProgramByName(name);
    return path && llvm::sys::fs::can_execute(*path) ? *path : "";
  };
#ifdef TARGETRY_LLVM_TOOLS
  if (tool.from_llvm) folders.emplace_back(TARGETRY_LLVM_TOOLS);
#endif
  std::string path = find_in_folders();
  if (path.empty() && tool.from_llvm) path = find_on_path(versioned);
  if (path.empty()) {
    folders = installation_roots(plan.installation);
    for (std::string& folder : folders) folder += tool.from_llvm ? "/llvm/bin" : "/bin";
    path = find_in_folders();
  }
  if (path.empty()) path = find_on_path(program);
  if (path.empty())
    return error(tool.from_llvm ? versioned : program.str(), " was not found; ", tool.advice);
  return path;
}

/// A folder that only this user can enter. It goes, with all in it, when this object does.
class PrivateFolder {
 public:
  explicit PrivateFolder(const Settings& settings) {
    llvm::SmallString<128> parent(settings.temporary_directory);
    if (parent.empty()) llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, parent);
    path_ = concat(parent, "/targetry-XXXXXX");
    if (::mkdtemp(path_.data()) == nullptr) failure_ = llvm::errnoAsErrorCode();
  }
  PrivateFolder(const PrivateFolder&) = delete;
  PrivateFolder& operator=(const PrivateFolder&) = delete;
  ~PrivateFolder() {
    if (!failure_) std::ignore = llvm::sys::fs::remove_directories(path_);
  }

  llvm::Error status() const {
    return failure_ ? error("cannot create ", path_, ": ", failure_.message())
                    : llvm::Error::success();
  }
  const std::string& path() const { return path_; }

 private:
  std::string path_;
  std::error_code failure_;
};

/// LLVM's own time limit uses SIGALRM, which belongs to the host.
inline llvm::Error run_program(llvm::ArrayRef<llvm::StringRef> command, llvm::StringRef log,
                               std::chrono::milliseconds time_limit) {
  std::string why;
  const llvm::sys::ProcessInfo child =
      llvm::sys::ExecuteNoWait(command[0], command, std::nullopt, {"", log, log}, 0, &why);
  if (child.Pid == llvm::sys::ProcessInfo::InvalidPid) return error("could not start: ", why);
  auto status = std::async(std::launch::async,
                           [&] { return llvm::sys::Wait(child, std::nullopt, &why).ReturnCode; });
  if (status.wait_for(time_limit) == std::future_status::timeout) {
    ::kill(child.Pid, SIGKILL);
    return error("ran past the time limit of ", time_limit.count(), " ms");
  }
  const int code = status.get();
  if (code == 0) return llvm::Error::success();
  return code > 0 ? error("failed with exit status ", code) : error("failed: ", why);
}

struct ToolResult {
  std::string output;
  std::string log;
};

inline llvm::Expected<ToolResult> run_tool(const ImageTool& tool, const Plan& plan,
                                           const Settings& settings, llvm::StringRef input) {
  auto program = find_tool(tool, plan, settings);
  if (!program) return program.takeError();
  const PrivateFolder folder(settings);
  if (llvm::Error failure = folder.status()) return failure;
  const std::string input_path = folder.path() + "/input";
  const std::string output_path = folder.path() + "/output";
  const std::string log_path = folder.path() + "/log";
  if (llvm::Error failure = write_file(input_path, input)) return failure;

  llvm::SmallVector<llvm::StringRef, 12> command = {*program};
  for (const auto& argument : tool.arguments) command.push_back(ref(argument));
  command.push_back(input_path);
  if (tool.writes_output) command.append({"-o", output_path});
  llvm::Error failure = run_program(command, log_path, settings.tool_time_limit);
  const auto log = llvm::expectedToOptional(read_file(log_path));
  const llvm::StringRef log_text = log ? (*log)->getBuffer() : "";
  if (failure)
    return error(*program, ' ', llvm::toString(std::move(failure)), log_text.empty() ? "" : ":\n",
                 log_text.take_front(8000).rtrim());
  if (!tool.writes_output) return ToolResult{{}, log_text.str()};
  auto output = read_file(output_path);
  if (!output) return error(*program, " wrote no output: ", llvm::toString(output.takeError()));
  return ToolResult{(*output)->getBuffer().str(), log_text.str()};
}

}  // namespace targetry::glue
