mapfold_glob(refusals "${CMAKE_CURRENT_LIST_DIR}/*.cpp")
foreach(source IN LISTS refusals)
    cmake_path(GET source STEM name)
    add_test(NAME refusal.${name} COMMAND "${CMAKE_CURRENT_LIST_DIR}/check" "${source}"
        "${compile}" "-I${PROJECT_SOURCE_DIR}/include" ${mapfold_warnings} -Werror)
endforeach()
