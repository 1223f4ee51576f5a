find_package(doctest CONFIG REQUIRED)

set(MAPFOLD_PUBLIC_DATA "${PROJECT_SOURCE_DIR}/../shared/data/public"
    CACHE PATH "Public data sets with known answers; the tests that need them are skipped if it is missing")

function(write_script path command)
    file(WRITE "${path}" "#!/bin/sh\nexec ${command} \"$@\"\n")
    file(CHMOD "${path}" PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endfunction()

# An emulated test cannot start an example by itself, so it is given scripts that call the emulator.
set(examples_folder "${PROJECT_BINARY_DIR}/examples")
if(CMAKE_CROSSCOMPILING_EMULATOR)
    list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
    get_target_property(examples examples MANUALLY_ADDED_DEPENDENCIES)
    foreach(example IN LISTS examples)
        write_script("${examples_folder}/emulated/${example}" "${emulator} '${examples_folder}/${example}'")
    endforeach()
    string(APPEND examples_folder /emulated)
endif()

add_library(test_main STATIC main.cpp)
target_link_libraries(test_main PUBLIC mapfold::compiled doctest::doctest)
target_include_directories(test_main PUBLIC .)
target_compile_definitions(test_main PUBLIC
    DOCTEST_CONFIG_SUPER_FAST_ASSERTS
    MAPFOLD_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data"
    MAPFOLD_PUBLIC_DATA="${MAPFOLD_PUBLIC_DATA}"
    MAPFOLD_EXAMPLES="${examples_folder}")
# From clang 22 on, doctest would name tests by their lines, which repeat when several files are compiled as one.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 22)
    target_compile_options(test_main PUBLIC -DDOCTEST_COUNTER=__COUNTER__ -Wno-c2y-extensions)
endif()
mapfold_add_base(test_base test_main
    <mapfold/mapfold.hpp> <doctest/doctest.h> <support/files.hpp> <support/random_data.hpp>)

# For the tests that run the compiler: a script that calls it with this build's flags and dependencies.
get_target_property(boost_folders Boost::headers INTERFACE_INCLUDE_DIRECTORIES)
get_target_property(range_folders range-v3 INTERFACE_INCLUDE_DIRECTORIES)
set(folders ${boost_folders} ${range_folders})
list(REMOVE_ITEM folders ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
foreach(folder IN LISTS folders)
    string(APPEND system_flags " -isystem '${folder}'")
endforeach()
set(compile "${CMAKE_CURRENT_BINARY_DIR}/compile")
write_script("${compile}" "'${CMAKE_CXX_COMPILER}' -std=c++20 ${CMAKE_CXX_FLAGS} ${mapfold_compiler_tuning}${system_flags}")

# With MAPFOLD_PARQUET_COMPILED no header needs Arrow; tests/parquet builds a job without it.
set(strict_compile "${compile}" "-I${PROJECT_SOURCE_DIR}/include" "-I${PROJECT_BINARY_DIR}/include"
    -DMAPFOLD_PARQUET_COMPILED= ${mapfold_warnings} -Werror)

# For the many short runs. It leaves out the core's definitions, which every_header.cpp and the install tests compile.
set(quick_compile ${strict_compile} -DMAPFOLD_COMPILED)

# Most of those runs include one of these headers. `-include ${precompiled}/HEADER` loads it ready parsed.
set(precompiled "${CMAKE_CURRENT_BINARY_DIR}/precompiled")
file(REMOVE_RECURSE "${precompiled}")
foreach(header mapfold.hpp job.hpp formats/sources.hpp io/split_queue.hpp partitioners/key_field.hpp
        partitioners/key_field_spec.hpp plan/round.hpp record/error.hpp record/fields.hpp record/lanes.hpp
        shuffle/workspace.hpp)
    file(CONFIGURE OUTPUT "${precompiled}/${header}" CONTENT "#include <mapfold/${header}>\n")
    add_test(NAME precompile.${header} COMMAND ${quick_compile} -c -x c++-header "${precompiled}/${header}"
        -o "${precompiled}/${header}.gch")
    set_tests_properties(precompile.${header} PROPERTIES FIXTURES_SETUP precompiled)
endforeach()

# Each folder is an area. Its *_test.cpp files make the program AREA_tests and the test AREA, its
# extra.cmake may add more, and all of its tests get the label AREA.
file(GLOB area_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*_test.cpp */extra.cmake)
list(TRANSFORM area_files REPLACE "/.+" "" OUTPUT_VARIABLE areas)
list(REMOVE_DUPLICATES areas)
if(NOT TARGET mapfold::parquet)
    message(NOTICE "libparquet was not found: leaving out the tests of Parquet")
    list(REMOVE_ITEM areas parquet)
endif()
foreach(area IN LISTS areas)
    get_directory_property(earlier_tests TESTS)

    mapfold_glob(sources ${area}/*_test.cpp)
    if(sources)
        mapfold_add_program(${area}_tests test_base ${sources})
        if(MAPFOLD_BULK_BUILD)
            set_target_properties(${area}_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
            # One file's names would shadow another's. The preset lint checks each file alone.
            target_compile_options(${area}_tests PRIVATE -Wno-shadow)
        endif()
        add_test(NAME ${area} COMMAND ${area}_tests)
    endif()
    include(${area}/extra.cmake OPTIONAL)

    get_directory_property(area_tests TESTS)
    list(REMOVE_ITEM area_tests ${earlier_tests})
    set_property(TEST ${area_tests} APPEND PROPERTY LABELS ${area})
endforeach()
