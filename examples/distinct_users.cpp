// How many different users saw each page, from lines of page and user.
#include <mapfold/mapfold.hpp>
using namespace mapfold;

// [job]
constexpr auto distinct_users = columns<std::string_view, std::string_view>() | map | combine<CountDistinct>;
// [/job]

int main(int argc, char** argv) { return run_main(distinct_users, argc, argv); }
