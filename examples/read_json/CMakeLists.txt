add_executable(example-read-json main.cpp)
target_link_libraries(example-read-json PRIVATE targetry::json)
