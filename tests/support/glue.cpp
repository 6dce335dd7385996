#include "support/glue.hpp"

#include <targetry/glue/support/files.hpp>

namespace fs = llvm::sys::fs;

Outcome::Outcome(llvm::Expected<tg::Artifact> result) {
  if (result)
    static_cast<tg::Artifact&>(*this) = std::move(*result);
  else
    error = message_of(result.takeError());
}

tg::Compiler& compiler() {
  static tg::Compiler shared;
  return shared;
}

Folder::Folder() {
  llvm::SmallString<128> path;
  CHECK_FALSE(fs::createUniqueDirectory("targetry-test", path));
  path_ = path.str();
}

Folder::~Folder() { CHECK_FALSE(fs::remove_directories(path_)); }

std::string Folder::write(const std::string& name, std::string_view contents) const {
  std::string path = path_ + '/' + name;
  CHECK_FALSE(fs::create_directories(llvm::sys::path::parent_path(path)));
  CHECK(message_of(tg::glue::write_file(path, contents)).empty());
  if (contents.starts_with("#!")) CHECK_FALSE(fs::setPermissions(path, fs::owner_all));
  return path;
}

std::vector<std::string> Folder::files() const {
  std::vector<std::string> paths;
  std::error_code failure;
  for (fs::directory_iterator entry(path_, failure), end; !failure && entry != end;
       entry.increment(failure))
    paths.push_back(entry->path());
  return paths;
}

// NOLINTBEGIN(concurrency-mt-unsafe): no test has other threads while it sets a variable.
ScopedVariable::ScopedVariable(const char* name, const std::string& value)
    : name_(name), earlier_(llvm::sys::Process::GetEnv(name)) {
  setenv(name, value.c_str(), 1);
}

ScopedVariable::~ScopedVariable() {
  if (earlier_)
    setenv(name_, earlier_->c_str(), 1);
  else
    unsetenv(name_);
}
// NOLINTEND(concurrency-mt-unsafe)
