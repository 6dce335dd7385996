add_executable(example-arrays main.cpp expression.cpp kernel.cpp cuda.cpp)
target_link_libraries(example-arrays PRIVATE example-loader)
