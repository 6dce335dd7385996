// Prints each target or job file with all its fields, or its mistakes.

#include <targetry/json.hpp>

#include <iostream>

namespace tg = targetry;

int main(int argc, char** argv) {
  int status = 0;
  for (const char* path : std::span(argv + 1, argv + argc)) {
    const tg::json::Checked<tg::AnyJob> job = tg::json::read_file(path);
    for (const std::string& error : job.errors) std::cerr << error << '\n';
    if (job)
      std::cout << tg::json::dump(tg::json::write(*job));
    else
      status = 1;
  }
  return status;
}
