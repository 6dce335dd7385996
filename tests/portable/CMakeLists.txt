unit_tests(portable-tests FOLDERS values LIBRARIES test-glue)

# Set OpenCL_ROOT to a prefix that holds conda-forge's pocl-cpu, ocl-icd and opencl-headers.
find_package(OpenCL QUIET)
if(NOT OpenCL_FOUND OR LLVM_VERSION_MAJOR LESS 20)
  skipped_test(pocl "LLVM 20 or later, and PoCL in OpenCL_ROOT")
  return()
endif()
add_executable(run-kernel run_kernel.cpp)
target_link_libraries(run-kernel PRIVATE OpenCL::OpenCL)
add_dependencies(portable-tests run-kernel)
target_compile_definitions(portable-tests PRIVATE RUN_KERNEL="$<TARGET_FILE:run-kernel>")
# PoCL calls its llvm-spirv, and leaks on exit.
set_tests_properties(portable-tests PROPERTIES ENVIRONMENT_MODIFICATION
  "PATH=path_list_append:${OpenCL_INCLUDE_DIR}/../bin;POCL_CACHE_DIR=set:${CMAKE_CURRENT_BINARY_DIR}/pocl")
set_target_properties(run-kernel PROPERTIES COMPILE_OPTIONS "" LINK_OPTIONS "")
