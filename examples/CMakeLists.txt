if(TARGETRY_HAS_LLVM)
  targetry_add_glue_library(targetry-glue)
  add_subdirectory(cli)
endif()
