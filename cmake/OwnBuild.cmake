# Settings for targetry's own programs. None of them reaches a user of the library.

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

set_target_properties(targetry::core PROPERTIES SYSTEM OFF) # Warnings in our headers count.

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

option(TARGETRY_WERROR "Treat warnings as errors" OFF)
set(TARGETRY_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

# No exceptions and no RTTI, as LLVM's users build.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -fno-exceptions -fno-rtti
                    $<$<BOOL:${TARGETRY_WERROR}>:-Werror>)
if(TARGETRY_SANITIZE)
  add_compile_options(-fsanitize=${TARGETRY_SANITIZE} -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${TARGETRY_SANITIZE})
endif()
