unit_tests(json-tests FOLDERS . LIBRARIES targetry::json)
