# targetry_embed_json(TARGET HEADER name.hpp NAMESPACE name FILES file.json...
#                     [TYPES Type... INCLUDES header.hpp...])
#
# Lets TARGET include a header with one constexpr target or job for each file, named after it.
# TYPES are downstream targets that the files may describe, and INCLUDES the files that define them.
function(targetry_embed_json target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER;NAMESPACE" "FILES;TYPES;INCLUDES")
  if(NOT arg_HEADER OR NOT arg_NAMESPACE OR NOT arg_FILES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "targetry_embed_json takes TARGET HEADER name NAMESPACE name FILES file...")
  endif()
  if(NOT TARGET targetry::json)
    message(FATAL_ERROR "targetry_embed_json needs nlohmann_json 3.11, which was not found")
  endif()

  set(files "")
  foreach(file IN LISTS arg_FILES)
    cmake_path(ABSOLUTE_PATH file NORMALIZE)
    list(APPEND files "${file}")
  endforeach()
  set(includes "")
  foreach(file IN LISTS arg_INCLUDES)
    cmake_path(ABSOLUTE_PATH file NORMALIZE)
    string(APPEND includes "#include \"${file}\"\n")
  endforeach()
  list(JOIN arg_TYPES ", " types)

  # Calls with the same types share one generator.
  string(MD5 key "${includes}${types}")
  set(generator targetry-embed-${key})
  if(NOT TARGET ${generator})
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${generator}")
    file(CONFIGURE OUTPUT "${folder}/embedded_types.hpp" @ONLY CONTENT [[
#include <targetry/any.hpp>
@includes@
using EmbeddedJob = targetry::BuiltinTargets::with<@types@>::AnyJob;
inline constexpr const char* embedded_includes = R"includes(@includes@)includes";
]])
    add_executable(${generator} EXCLUDE_FROM_ALL "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cpp")
    set_target_properties(${generator} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${folder}")
    target_include_directories(${generator} PRIVATE "${folder}")
    target_link_libraries(${generator} PRIVATE targetry::json)
    # It takes far longer to optimize than to run.
    target_compile_options(${generator} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)
  endif()
  if(arg_INCLUDES)
    target_include_directories(${generator} PRIVATE $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
  endif()

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}-embedded")
  set(header "${folder}/${arg_HEADER}")
  cmake_path(GET header PARENT_PATH header_folder)
  add_custom_command(OUTPUT "${header}"
    COMMAND ${CMAKE_COMMAND} -E make_directory "${header_folder}"
    COMMAND ${generator} "${header}" "${arg_NAMESPACE}" ${files}
    DEPENDS ${generator} ${files} VERBATIM)
  target_sources(${target} PRIVATE "${header}")
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
endfunction()
