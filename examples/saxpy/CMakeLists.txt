add_executable(example-saxpy main.cpp)
target_link_libraries(example-saxpy PRIVATE example-loader)
