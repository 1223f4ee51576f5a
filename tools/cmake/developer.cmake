# How the project's own programs are built. None of this reaches a user of mapfold::mapfold.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(mapfold_warnings -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow)
add_compile_options(${mapfold_warnings})

# By default g++ spends a seventh of its time collecting garbage.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    set(mapfold_compiler_tuning --param=ggc-min-heapsize=1000000)
    add_compile_options(${mapfold_compiler_tuning})
endif()

option(MAPFOLD_BULK_BUILD "Precompile the library's headers, and compile each area's tests as one file" OFF)

# CMake would mark precompiled headers as the system's, and so silence every warning in the library.
set(CMAKE_PCH_PROLOGUE "")

# Makes a `base` for programs: the library that they link, and the further arguments as precompiled headers.
function(mapfold_add_base base library)
    file(CONFIGURE OUTPUT empty.cpp CONTENT "")
    add_library(${base} OBJECT EXCLUDE_FROM_ALL "${CMAKE_CURRENT_BINARY_DIR}/empty.cpp")
    target_link_libraries(${base} PUBLIC ${library})
    if(MAPFOLD_BULK_BUILD)
        target_precompile_headers(${base} PRIVATE ${ARGN})
        # These programs are hardly optimised, so forced inlining would only add an eighth to their build.
        target_compile_definitions(${base} PUBLIC always_inline=unused)
    endif()
endfunction()

# Makes a program on a base. Further arguments go to add_executable.
function(mapfold_add_program name base)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE ${base})
    if(MAPFOLD_BULK_BUILD)
        target_precompile_headers(${name} REUSE_FROM ${base})
    endif()
endfunction()

# Sets `result` to the files that match the patterns, less those that need simdjson if it is missing.
function(mapfold_glob result)
    file(GLOB files CONFIGURE_DEPENDS ${ARGN})
    if(NOT TARGET simdjson::simdjson)
        foreach(file IN LISTS files)
            file(STRINGS "${file}" needs_simdjson REGEX
                "^#include <(simdjson.h|mapfold/(jsonl|formats/jsonl/(tokens|values|reader)).hpp)>")
            if(needs_simdjson)
                message(NOTICE "simdjson was not found: leaving out ${file}")
                list(REMOVE_ITEM files "${file}")
            endif()
        endforeach()
    endif()
    set(${result} ${files} PARENT_SCOPE)
endfunction()

# Makes a program of each source file, named after it, and a target `group` that builds them all.
# Further arguments go to add_executable.
function(mapfold_add_programs group pattern)
    add_custom_target(${group})
    mapfold_glob(sources ${pattern})
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM name)
        file(STRINGS "${source}" needs_parquet REGEX "^#include <mapfold/parquet.hpp>")
        if(needs_parquet AND NOT TARGET mapfold::parquet)
            message(NOTICE "libparquet was not found: leaving out ${source}")
            continue()
        endif()
        mapfold_add_program(${name} job_base ${ARGN} "${source}")
        if(needs_parquet)
            target_link_libraries(${name} PRIVATE mapfold::parquet)
        endif()
        add_dependencies(${group} ${name})
    endforeach()
endfunction()
