unit_tests(json-tests FOLDERS . LIBRARIES targetry::json)
file_tests(*.test)
