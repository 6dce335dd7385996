cmake_minimum_required(VERSION 3.25)
project(app CXX)

if(TARGETRY_SOURCE)
  add_subdirectory(${TARGETRY_SOURCE} targetry)
else()
  find_package(targetry REQUIRED)
endif()

add_executable(app main.cpp)
target_link_libraries(app PRIVATE targetry::core)
target_compile_options(app PRIVATE -Wall -Wextra -Wconversion -Werror)
targetry_embed_json(app HEADER app/chips.hpp NAMESPACE app::chips FILES default.json 2-odd.json
                    TYPES acme::Dsp INCLUDES dsp.hpp)
