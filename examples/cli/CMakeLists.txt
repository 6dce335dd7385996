find_package(CLI11 CONFIG REQUIRED)

add_executable(targetry-cli main.cpp compile.cpp inspect.cpp job.cpp output.cpp report.cpp)
set_target_properties(targetry-cli PROPERTIES OUTPUT_NAME targetry)
target_link_libraries(targetry-cli PRIVATE targetry-glue targetry::json CLI11::CLI11)
# The time goes into the glue; optimizing the driver would only slow the build.
target_compile_options(targetry-cli PRIVATE -O1)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS "-fexceptions;-frtti") # For CLI11.
