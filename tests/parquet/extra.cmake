target_link_libraries(parquet_tests PRIVATE mapfold::parquet)

# A sanitizer would hide the memory that a job takes, and adds nothing to what other programs read.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    mapfold_add_program(parquet_job job_base parquet/parquet_job.cpp)
    target_link_libraries(parquet_job PRIVATE mapfold::parquet)

    add_test(NAME parquet.install COMMAND "${CMAKE_CURRENT_LIST_DIR}/install" "${compile}"
        "${MAPFOLD_PARQUET_INCLUDE_DIR}" "${MAPFOLD_PARQUET_LIBRARY}")
    set_tests_properties(parquet.install PROPERTIES ENVIRONMENT
        "CXX=${CMAKE_CXX_COMPILER};CXXFLAGS=${CMAKE_CXX_FLAGS} ${mapfold_compiler_tuning};CMAKE_GENERATOR=${CMAKE_GENERATOR};Boost_DIR=${Boost_DIR}")

    find_program(MAPFOLD_DUCKDB duckdb PATHS ${mapfold_caches} PATH_SUFFIXES peers/bin NO_DEFAULT_PATH)
    if(MAPFOLD_DUCKDB)
        cmake_path(REPLACE_FILENAME MAPFOLD_DUCKDB python OUTPUT_VARIABLE python)
        foreach(test read_back memory spark)
            add_test(NAME parquet.${test}
                COMMAND "${python}" -B "${CMAKE_CURRENT_LIST_DIR}/peers.py" ${test} "$<TARGET_FILE:parquet_job>")
            set_tests_properties(parquet.${test} PROPERTIES SKIP_RETURN_CODE 77)
        endforeach()
    else()
        message(NOTICE "DuckDB and Polars were not found: leaving out the tests in which they read our Parquet")
    endif()
endif()
