# Turns the files of tools/spark into string literals, which a job carries and compiles when it first meets
# Spark. So building a job needs neither Java nor Spark.
file(GLOB driver_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tools/spark/*")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${driver_files})

set(driver_literals "")
foreach(file IN LISTS driver_files)
    file(READ "${file}" text)
    cmake_path(GET file FILENAME name)
    string(APPEND driver_literals "{\"${name}\", R\"mapfold(${text})mapfold\"},\n")
endforeach()
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/include/mapfold/cluster/driver_files.inc"
    CONTENT "@driver_literals@" @ONLY)
target_include_directories(mapfold INTERFACE "${PROJECT_BINARY_DIR}/include")
