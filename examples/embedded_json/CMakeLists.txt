add_executable(example-embedded-json main.cpp)
target_link_libraries(example-embedded-json PRIVATE targetry::core)
targetry_embed_json(example-embedded-json HEADER devices.hpp NAMESPACE devices
  FILES ../targets/h100.json ../targets/mi300x_tuned.json ../targets/wasm32.json)
