// The total amount of each city, from JSON lines with other fields too.
#include <mapfold/jsonl.hpp>
#include <mapfold/mapfold.hpp>

using namespace mapfold;

constexpr auto job =
    jsonl<Column<"city", std::string_view>, Column<"amount", std::int64_t>> | map | combine<Sum> | reduce;

int main(int argc, char** argv) { return run_main(job, argc, argv); }
