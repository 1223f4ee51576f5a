# These targets serve editors and clang-tidy. run.py builds what it times with the README's own command.
mapfold_add_programs(benchmarks "*.cpp;jobs/*.cpp" EXCLUDE_FROM_ALL)
