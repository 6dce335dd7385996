add_library(test-glue STATIC ../support/glue.cpp)
target_link_libraries(test-glue PUBLIC test-main example-loader)

unit_tests(glue-tests FOLDERS . LIBRARIES test-glue targetry::json)
