#include <mapfold/cli/progress_bar.hpp>
#include <mapfold/cli/summary.hpp>

#include <support/files.hpp>

#include <doctest/doctest.h>

using namespace mapfold;
using namespace mapfold::detail;
using support::contains;

namespace {

RunStats with_loads(const std::vector<std::uint64_t>& loads) {
    RunStats stats{.partitioner = "Hash"};
    for (const std::uint64_t load : loads) {
        stats.parts.push_back(
            {"part-r-" + std::to_string(100'000 + stats.parts.size()).substr(1), load, 1, 10});
    }
    return stats;
}

std::string summary_of(const RunStats& stats) { return Summary(stats).full("out", stats.parts.size()); }

} // namespace

TEST_CASE("skew gets advice that fits its cause, and chance gets none") {
    RunStats stats = with_loads({100, 0, 0, 0});
    CHECK(contains(summary_of(stats), "4.0 times its share, with 3 parts left empty"));
    CHECK(contains(summary_of(stats), "try       partition<Spread>"));
    stats.heaviest = {{"the", 90, 0}};
    CHECK(contains(summary_of(stats), "heavy key the: 90 records (90.0%) in part 0"));
    CHECK(contains(summary_of(stats), "try       combine<...>"));
    CHECK_FALSE(contains(summary_of(with_loads({6, 1, 0, 1})), "skew"));
    CHECK_FALSE(contains(summary_of(with_loads({1'200'000, 800'000})), "skew"));
    CHECK_FALSE(contains(summary_of(with_loads({0, 0})), "skew"));
}

TEST_CASE("the bars of many parts are condensed without hiding the fullest") {
    std::vector<std::uint64_t> loads(5000, 10);
    loads[4321] = 9000;
    const std::string summary = summary_of(with_loads(loads));
    CHECK(std::count(summary.begin(), summary.end(), '\n') < 25);
    CHECK(contains(summary, "part-r-04321  ##############################  9,000"));
}

TEST_CASE("the progress line follows the phases") {
    Progress progress;
    progress.bytes_read = 1 << 20;
    CHECK(progress_line(progress) == "map  1.0 MiB");
    progress.bytes_total = 2 << 20;
    CHECK(progress_line(progress) == "map    [###############...............] 50.0%  1.0 MiB");
    progress.ranges_total = 10;
    progress.ranges_done = 1;
    CHECK(progress_line(progress) == "reduce [###...........................] 10.0%");
}

TEST_CASE("with routes, the bars are for what was written, and an unequal route is not skew") {
    const RunStats stats{.parts = {{"a/part-r-00000", 500, 0, 0},
                                   {"a/part-r-00001", 500, 0, 0},
                                   {"b/part-r-00000", 0, 400, 1},
                                   {"b/part-r-00001", 0, 600, 1}}};
    const std::string summary = Summary(stats).full("out", 2);
    CHECK(contains(summary, "b/part-r-00001  ##############################  600"));
    CHECK_FALSE(contains(summary, "skew"));
}
