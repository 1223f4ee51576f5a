set(here "${CMAKE_CURRENT_LIST_DIR}")

foreach(way find_package archive fetch_content subdirectory pkg_config bare)
    add_test(NAME install.${way} COMMAND "${here}/install" ${way} "${compile}")
    set_tests_properties(install.${way} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT
        "CXX=${CMAKE_CXX_COMPILER};CXXFLAGS=${CMAKE_CXX_FLAGS};CMAKE_GENERATOR=${CMAKE_GENERATOR};Boost_DIR=${Boost_DIR}")
endforeach()

set(strict_compile "${compile}" "-I${PROJECT_SOURCE_DIR}/include" ${mapfold_warnings})
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/include"
    "${PROJECT_SOURCE_DIR}/include/*.hpp")

set(folders ${headers})
list(TRANSFORM folders REPLACE "/[^/]+$" "")
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
    cmake_path(GET folder FILENAME name)
    add_test(NAME headers_alone.${name} COMMAND "${here}/headers_alone" ${folder} ${strict_compile})
endforeach()

# A definition that lacks `inline` fails this link.
set(includes "")
foreach(header IN LISTS headers)
    string(APPEND includes "#include <${header}>\n")
endforeach()
file(CONFIGURE OUTPUT first_unit.cpp CONTENT "${includes}int other();\nint main() { return other(); }\n")
file(CONFIGURE OUTPUT second_unit.cpp CONTENT "${includes}int other() { return 0; }\n")
add_executable(two_units "${CMAKE_CURRENT_BINARY_DIR}/first_unit.cpp" "${CMAKE_CURRENT_BINARY_DIR}/second_unit.cpp")
target_link_libraries(two_units PRIVATE mapfold::mapfold)
add_test(NAME two_units COMMAND two_units)

add_test(NAME includes COMMAND "${here}/includes" "${PROJECT_SOURCE_DIR}/include/mapfold")
add_test(NAME docs COMMAND "${here}/docs" "${PROJECT_SOURCE_DIR}")
