# Defines targetry::core and, where their dependencies are found, targetry::json and targetry::llvm.
#
# The source tree and the installed package share this file. Dependencies are looked for on the
# user's machine, so one installation serves every supported LLVM.

macro(_targetry_find_dependencies with_llvm)
  find_package(Boost 1.74 CONFIG REQUIRED)
  find_package(nlohmann_json 3.11 CONFIG QUIET)
  set(TARGETRY_HAS_LLVM OFF)
  if(${with_llvm})
    if(NOT LLVM_FOUND)
      enable_language(C) # LLVM's package runs C checks.
      find_package(LLVM CONFIG QUIET HINTS /usr/lib/llvm-22 /usr/lib/llvm-21 /usr/lib/llvm-20 /usr/lib/llvm-19)
    endif()
    if(LLVM_FOUND AND LLVM_VERSION_MAJOR GREATER_EQUAL 19)
      find_package(Threads REQUIRED)
      set(TARGETRY_HAS_LLVM ON)
    endif()
  endif()
endmacro()

# Further arguments go to add_library.
function(_targetry_add_libraries include_directory)
  if(NOT TARGET targetry::core)
    add_library(targetry::core INTERFACE IMPORTED ${ARGN})
    target_include_directories(targetry::core INTERFACE "${include_directory}")
    target_compile_features(targetry::core INTERFACE cxx_std_20)
    target_link_libraries(targetry::core INTERFACE Boost::headers)
  endif()

  if(nlohmann_json_FOUND AND NOT TARGET targetry::json)
    add_library(targetry::json INTERFACE IMPORTED ${ARGN})
    target_link_libraries(targetry::json INTERFACE targetry::core nlohmann_json::nlohmann_json)
  endif()

  if(TARGETRY_HAS_LLVM AND NOT TARGET targetry::llvm)
    if(TARGET LLVM)
      set(libraries LLVM)
    else()
      llvm_map_components_to_libnames(libraries passes linker object asmparser bitwriter
                                      ${LLVM_TARGETS_TO_BUILD})
    endif()
    add_library(targetry::llvm INTERFACE IMPORTED ${ARGN})
    target_include_directories(targetry::llvm INTERFACE ${LLVM_INCLUDE_DIRS})
    target_link_libraries(targetry::llvm INTERFACE targetry::core ${libraries} Threads::Threads)
    target_compile_definitions(targetry::llvm INTERFACE TARGETRY_LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}")
    if(NOT LLVM_ENABLE_RTTI) # The glue derives from LLVM's classes.
      target_compile_options(targetry::llvm INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)
    endif()
  endif()
endfunction()

# targetry_add_glue_library(NAME): a static library that holds the glue, compiled once.
# Link it instead of targetry::llvm.
function(targetry_add_glue_library name)
  if(NOT TARGET targetry::llvm)
    message(FATAL_ERROR "targetry found no LLVM 19 or later; install one, or set LLVM_DIR")
  endif()
  add_library(${name} STATIC "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/glue.cpp")
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_link_libraries(${name} PUBLIC targetry::llvm)
  target_compile_definitions(${name} PUBLIC TARGETRY_SEPARATE_GLUE)
endfunction()
