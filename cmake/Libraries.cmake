add_library(targetry-core INTERFACE)
add_library(targetry::core ALIAS targetry-core)
target_include_directories(targetry-core INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(targetry-core INTERFACE cxx_std_20)
target_link_libraries(targetry-core INTERFACE Boost::headers)

if(nlohmann_json_FOUND)
  add_library(targetry-json INTERFACE)
  add_library(targetry::json ALIAS targetry-json)
  target_link_libraries(targetry-json INTERFACE targetry::core nlohmann_json::nlohmann_json)
endif()
