add_executable(example-conformance main.cpp)
target_link_libraries(example-conformance PRIVATE targetry::core)
