# Compares the constexpr core with LLVM's own code. Needs LLVM's library, but not the glue.
if(TARGETRY_HAS_LLVM)
  unit_tests(oracle-tests FOLDERS . LIBRARIES LLVM)
  target_include_directories(oracle-tests SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
endif()
file_tests(*.test)
