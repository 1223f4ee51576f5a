// Sorts lines by the text before their first tab. At any -r, the parts join into one sorted file.
#include <mapfold/mapfold.hpp>
using namespace mapfold;

// [job]
constexpr auto sort_lines = columns<std::string_view, Rest>() | map | partition<TotalOrder> | reduce;
// [/job]

int main(int argc, char** argv) { return run_main(sort_lines, argc, argv); }
