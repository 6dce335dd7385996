add_executable(example-jit main.cpp)
target_link_libraries(example-jit PRIVATE targetry-glue)
target_compile_options(example-jit PRIVATE -O0)
