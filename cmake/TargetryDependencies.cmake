# Looks for what targetry stands on. Only Boost's headers are required.

find_package(Boost 1.74 CONFIG REQUIRED)
find_package(nlohmann_json 3.11 CONFIG QUIET)

# LLVM's package accepts only its exact version, so each supported one is tried, newest first.
if(TARGETRY_WITH_LLVM AND NOT LLVM_FOUND)
  enable_language(C) # LLVM's package runs C checks.
  find_package(LLVM CONFIG QUIET NAMES LLVM
               HINTS /usr/lib/llvm-22 /usr/lib/llvm-21 /usr/lib/llvm-20 /usr/lib/llvm-19)
endif()
set(TARGETRY_HAS_LLVM OFF)
if(TARGETRY_WITH_LLVM AND LLVM_FOUND AND LLVM_VERSION_MAJOR GREATER_EQUAL 19)
  set(TARGETRY_HAS_LLVM ON)
endif()
