add_library(test-glue STATIC ../support/glue.cpp)
target_link_libraries(test-glue PUBLIC test-main targetry-glue)

unit_tests(glue-tests FOLDERS . LIBRARIES test-glue targetry::json)
