// The total amount of each city, from a CSV file with other columns too.
#include <mapfold/mapfold.hpp>

using namespace mapfold;

constexpr auto job =
    csv<Column<"city", std::string_view>, Column<"amount", std::int64_t>> | map | combine<Sum> | reduce;

int main(int argc, char** argv) { return run_main(job, argc, argv); }
