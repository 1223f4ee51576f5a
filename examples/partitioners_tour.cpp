// Ways to choose a record's part file, and its place in that file. The jobs are evaluated without files.
#include <mapfold/job.hpp>

#include <cstdio>

using namespace mapfold;

// [calls]
static_assert(Hash("hello", 10) == 3);
static_assert(KeyField<1, 2>(std::tuple('a', 1950, 7), 10) == KeyField<1, 2>("a\t1950\t12", 10));
static_assert(KeyFieldSpec<"-k2.1,2.4", ",">("a,1950-07", 10) == KeyField<1>(1950, 10));
// [/calls]

// [stage]
// station, year, temperature: all the years of a station go to one part
constexpr auto hottest =
    columns<std::string_view, int, double>(' ') | map | combine<Max> | partition<KeyField<1>> | reduce;
// [/stage]

// [own]
constexpr auto by_decade = [](int year, std::size_t parts) {
    return static_cast<std::size_t>(year / 10) % parts;
};
static_assert(Partitioner<decltype(by_decade), int>);

constexpr auto yearly = columns<int, double>(' ') | map | combine<Mean> | partition<by_decade> | reduce;
// [/own]

// [points]
// Three parts: before 1950, from 1950, and from 2000.
const auto by_era =
    columns<int, double>(' ') | map | partition_by(SplitPoints(std::vector{1950, 2000})) | reduce;
// [/points]

// [group]
constexpr auto newest_first = [](std::string_view user, int time, std::string_view page) {
    return std::pair(std::tuple(user, Descending(time)), page);
};
constexpr auto first_page = [](std::string_view /*user*/, auto visits) {
    return std::string((*visits.begin()).second);
};

// user, time, page -> user, the page that was seen last
constexpr auto last_page = columns<std::string_view, int, std::string_view>(' ') | map(newest_first)
    | group<KeyField<1>> | reduce(first_page);
// [/group]

// [route]
constexpr auto by_frost =
    yearly | route<"frost", "mild">([](int /*year*/, double mean) { return mean < 0 ? 0 : 1; });
// [/route]

static_assert(Job<decltype(hottest)> && Job<decltype(by_era)> && Job<decltype(by_frost)>);

int main() {
    const std::vector<std::string_view> visits{"ann 9 /cart", "bo 3 /", "ann 10 /pay", "ann 2 /"};
    for (const auto& [user, page] : eval(last_page, visits)) {
        std::printf("%s left from %s\n", user.c_str(), page.c_str());
    }
}
