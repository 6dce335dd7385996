cmake_minimum_required(VERSION 3.25)

file(STRINGS include/targetry/base/version.hpp version_line REGEX "library_version =")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(targetry VERSION ${version} LANGUAGES CXX
        DESCRIPTION "Target descriptions and LLVM glue for GPU compilers")

option(TARGETRY_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(TARGETRY_BUILD_EXAMPLES "Build the driver and the examples" ${PROJECT_IS_TOP_LEVEL})
option(TARGETRY_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(TARGETRY_WITH_LLVM "Look for LLVM and provide targetry::llvm" ON)

include(GNUInstallDirs)
include(cmake/TargetryLibraries.cmake)
include(cmake/TargetryEmbed.cmake)
_targetry_find_dependencies(TARGETRY_WITH_LLVM)
_targetry_add_libraries("${PROJECT_SOURCE_DIR}/include" GLOBAL)

if(TARGETRY_BUILD_TESTS OR TARGETRY_BUILD_EXAMPLES)
  include(cmake/OwnBuild.cmake)
  add_subdirectory(examples)
endif()
if(TARGETRY_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(TARGETRY_INSTALL)
  include(cmake/Install.cmake)
endif()
