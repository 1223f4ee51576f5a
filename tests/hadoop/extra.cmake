add_test(NAME hadoop.word_count
    COMMAND "${CMAKE_CURRENT_LIST_DIR}/word_count" "${PROJECT_BINARY_DIR}/examples/word_count")
set_tests_properties(hadoop.word_count PROPERTIES SKIP_RETURN_CODE 77)
