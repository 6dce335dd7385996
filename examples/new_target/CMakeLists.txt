add_executable(example-new-target main.cpp)
target_link_libraries(example-new-target PRIVATE targetry-glue)
