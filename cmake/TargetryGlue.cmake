# Binds a target to the LLVM that was found. An installed package does this on the user's machine,
# so that they choose the version.
function(_targetry_use_llvm target)
  find_package(Threads REQUIRED)
  if(TARGET LLVM)
    set(libraries LLVM)
  else()
    llvm_map_components_to_libnames(libraries passes linker object asmparser bitwriter
                                    ${LLVM_TARGETS_TO_BUILD})
  endif()
  list(JOIN LLVM_INCLUDE_DIRS "$<SEMICOLON>" includes)
  list(JOIN libraries "$<SEMICOLON>" libraries)
  target_include_directories(${target} SYSTEM INTERFACE "$<BUILD_INTERFACE:${includes}>")
  target_link_libraries(${target} INTERFACE "$<BUILD_INTERFACE:${libraries}>"
                        $<BUILD_INTERFACE:Threads::Threads>)
  target_compile_definitions(${target} INTERFACE
                             $<BUILD_INTERFACE:TARGETRY_LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}">)
  if(NOT LLVM_ENABLE_RTTI) # The glue derives from LLVM's classes.
    target_compile_options(${target} INTERFACE $<BUILD_INTERFACE:-fno-rtti>)
  endif()
endfunction()

# targetry_add_glue_library(NAME): a static library that holds the glue, compiled once.
# Link it instead of targetry::llvm.
function(targetry_add_glue_library name)
  add_library(${name} STATIC ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/glue.cpp)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_link_libraries(${name} PUBLIC targetry::llvm)
  target_compile_definitions(${name} PUBLIC TARGETRY_SEPARATE_GLUE)
endfunction()
