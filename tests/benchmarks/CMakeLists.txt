# Not a test, and not built by default: cmake --build build --target benchmark
add_executable(benchmark EXCLUDE_FROM_ALL main.cpp corpus.cpp overheads.cpp quality.cpp speed.cpp stock.cpp)
target_link_libraries(benchmark PRIVATE targetry-glue targetry::json)
target_compile_definitions(benchmark PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
