// How many sessions each user had, from lines of user, time in seconds and URL, in any order.
#include <mapfold/mapfold.hpp>
using namespace mapfold;

// [job]
constexpr auto count_sessions = [](std::string_view /*user*/, auto times) {
    constexpr std::int64_t longest_pause = 1800;
    std::int64_t sessions = 1;
    std::int64_t previous = times.front();
    for (const std::int64_t time : times) {
        sessions += time - previous > longest_pause ? 1 : 0;
        previous = time;
    }
    return sessions;
};

constexpr auto sessions =
    columns<std::string_view, std::int64_t, Skip>() | map | sort_values | reduce(count_sessions);
// [/job]

int main(int argc, char** argv) { return run_main(sessions, argc, argv); }
