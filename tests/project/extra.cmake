set(here "${CMAKE_CURRENT_LIST_DIR}")

# The bare headers are also the check that an optimised job, with the core inlined, draws no warning.
list(JOIN mapfold_warnings " " warnings)
write_script("${compile}_optimised" "'${compile}' -O2 ${warnings} -Werror")
add_test(NAME install.bare COMMAND "${here}/install" bare "${compile}_optimised")

set(shared_objects "${CMAKE_CURRENT_BINARY_DIR}/shared_objects")
file(REMOVE_RECURSE "${shared_objects}")
write_script("${compile}_once" "'${here}/compile_once' '${shared_objects}'")
foreach(way find_package archive fetch_content subdirectory pkg_config)
    add_test(NAME install.${way} COMMAND "${here}/install" ${way} "${compile}")
    set_tests_properties(install.${way} PROPERTIES SKIP_RETURN_CODE 77 RESOURCE_LOCK shared_objects ENVIRONMENT
        "CXX=${CMAKE_CXX_COMPILER};CXXFLAGS=${CMAKE_CXX_FLAGS} ${mapfold_compiler_tuning};CMAKE_GENERATOR=${CMAKE_GENERATOR};Boost_DIR=${Boost_DIR};CMAKE_CXX_COMPILER_LAUNCHER=${compile}_once")
endforeach()

set(library "${PROJECT_SOURCE_DIR}/include/mapfold")
mapfold_glob(headers "${library}/*.hpp" "${library}/*/*.hpp" "${library}/*/*/*.hpp")
list(TRANSFORM headers REPLACE ".*/include/(mapfold/.*)" "#include <\\1>\n")
string(JOIN "" includes ${headers})
set(every_header "${CMAKE_CURRENT_BINARY_DIR}/every_header.cpp")
file(CONFIGURE OUTPUT "${every_header}" CONTENT "${includes}[[gnu::weak]] int main() {}\n")

add_test(NAME alone COMMAND "${here}/alone" "${library}" "${precompiled}" "${every_header}" ${quick_compile})
set_tests_properties(alone PROPERTIES FIXTURES_REQUIRED precompiled)

include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__GLIBC__ cstdio MAPFOLD_HAS_GLIBC)
if(MAPFOLD_HAS_GLIBC)
    add_test(NAME uint64_is_not_size_t COMMAND ${strict_compile} -fsyntax-only -include "${here}/long_long.hpp"
        "${PROJECT_SOURCE_DIR}/examples/state_departures.cpp")
endif()

# One unit with every header is linked twice, so a definition that lacks `inline` fails the link.
add_library(every_header OBJECT "${every_header}")
target_link_libraries(every_header PUBLIC mapfold::mapfold)
target_compile_definitions(every_header PRIVATE MAPFOLD_PARQUET_COMPILED)
add_executable(two_units)
target_link_libraries(two_units PRIVATE every_header)
target_link_options(two_units PRIVATE $<TARGET_OBJECTS:every_header>)
add_test(NAME two_units COMMAND two_units)

add_test(NAME includes COMMAND "${here}/includes" "${library}")
add_test(NAME docs COMMAND "${here}/docs" "${PROJECT_SOURCE_DIR}")

# Release 0.1.0's examples are built with the rest. This shows that they are still as released.
add_test(NAME released_examples COMMAND sha256sum --check --quiet tests/data/released/examples.sha256
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")

add_test(NAME cold_headers COMMAND "${here}/cold_headers" ${strict_compile})
set_tests_properties(cold_headers PROPERTIES SKIP_RETURN_CODE 77)
