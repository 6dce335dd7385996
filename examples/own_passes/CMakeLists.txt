add_executable(example-own-passes main.cpp)
target_link_libraries(example-own-passes PRIVATE targetry-glue)
target_compile_options(example-own-passes PRIVATE -O0)
