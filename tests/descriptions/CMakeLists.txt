if(TARGETRY_HAS_LLVM)
  file_tests(*.test *.ll)
endif()
