set(MAPFOLD_EXAMPLE_FLAGS "" CACHE STRING "More compiler flags for the examples")
add_compile_options(${MAPFOLD_EXAMPLE_FLAGS})

mapfold_add_programs(examples *.cpp)
