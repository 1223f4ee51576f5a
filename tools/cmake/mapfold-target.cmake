# Gives an interface target all that a job needs. The source tree and the installed package share it, so
# that both use the optional libraries of the machine where the job is built.
function(mapfold_describe_target target include_folder)
    target_include_directories(${target} INTERFACE "${include_folder}")
    target_compile_features(${target} INTERFACE cxx_std_20)
    target_link_libraries(${target} INTERFACE Boost::headers range-v3::range-v3 Threads::Threads)

    # Part of the C library on Linux, but a library of its own on macOS and in conda environments.
    find_package(Iconv QUIET)
    if(Iconv_FOUND AND NOT Iconv_IS_BUILT_IN)
        target_link_libraries(${target} INTERFACE Iconv::Iconv)
    endif()

    find_package(ZLIB QUIET)
    if(ZLIB_FOUND)
        target_compile_definitions(${target} INTERFACE MAPFOLD_WITH_ZLIB)
        target_link_libraries(${target} INTERFACE ZLIB::ZLIB)
    endif()

    # Many systems have zstd without its CMake package.
    find_path(MAPFOLD_ZSTD_INCLUDE_DIR zstd.h)
    find_library(MAPFOLD_ZSTD_LIBRARY zstd)
    mark_as_advanced(MAPFOLD_ZSTD_INCLUDE_DIR MAPFOLD_ZSTD_LIBRARY)
    if(MAPFOLD_ZSTD_INCLUDE_DIR AND MAPFOLD_ZSTD_LIBRARY)
        target_compile_definitions(${target} INTERFACE MAPFOLD_WITH_ZSTD)
        target_include_directories(${target} SYSTEM INTERFACE "${MAPFOLD_ZSTD_INCLUDE_DIR}")
        target_link_libraries(${target} INTERFACE "${MAPFOLD_ZSTD_LIBRARY}")
    endif()

    # Only <mapfold/jsonl.hpp> uses it.
    find_package(simdjson CONFIG QUIET)
    if(simdjson_FOUND)
        target_link_libraries(${target} INTERFACE simdjson::simdjson)
    endif()
endfunction()
