// Each month's rainfall, from a CSV file with the columns `date` and `precipitation`.
#include <mapfold/mapfold.hpp>

#include <boost/hana/define_struct.hpp>

using namespace mapfold;

// [job]
struct Day {
    BOOST_HANA_DEFINE_STRUCT(Day, (std::chrono::year_month_day, date),
                             (std::optional<double>, precipitation));
};

constexpr auto rain_in_month = [](const Day& day) {
    return std::pair(day.date.year() / day.date.month(), day.precipitation);
};

constexpr auto monthly_rain = csv<Day> | map(rain_in_month) | combine<Sum> | reduce;
// [/job]

int main(int argc, char** argv) { return run_main(monthly_rain, argc, argv); }
