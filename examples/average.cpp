// From the wrong average to the right one. Build with -DWRONG_AVERAGE to see the compiler refuse the first.
#include <mapfold/job.hpp>

#include <algorithm>
#include <array>
#include <cstdio>

using namespace mapfold;

// Two map tasks of unequal size. The mean of all five values is 14, and the mean of the two means is 15.
using Reading = std::pair<int, double>;
constexpr std::array<Reading, 3> first_split{{{1950, 0}, {1950, 20}, {1950, 10}}};
constexpr std::array<Reading, 2> second_split{{{1950, 25}, {1950, 15}}};

template <auto f>
constexpr auto combined_by() {
    return eval(map | combine<f> | reduce, first_split, second_split)[0].second;
}

// 1. The wrong way has the right types, so only running it shows the fault. The compiler does that.
// [wrong]
constexpr auto halfway = [](double a, double b) { return (a + b) / 2; };

static_assert(is_combiner_v<decltype(halfway), double>);
static_assert(!Lawful<halfway, double>);
static_assert(verdict<halfway, double>.broken == Law::associativity);
// [/wrong]

#ifdef WRONG_AVERAGE
constexpr auto refused = columns<int, double>() | map | combine<halfway> | reduce;
#endif

// 2. Seeing a whole list does not help: a combiner is given only some of a key's values at a time.
constexpr auto mean_of_list = [](std::span<const double> values) {
    double sum = 0;
    for (const double value : values) {
        sum += value;
    }
    return sum / static_cast<double>(values.size());
};

static_assert(!Lawful<mean_of_list, double>);

// 3. Both forget how many values a partial mean stands for. An aggregator keeps that, and divides last.
// [aggregator]
struct Average {
    struct State {
        double sum;
        double count;
    };
    static constexpr State lift(double value) { return {value, 1}; }
    static constexpr State merge(State a, State b) { return {a.sum + b.sum, a.count + b.count}; }
    static constexpr double finish(State state) { return state.sum / state.count; }
};

static_assert(Aggregator<Average, double> && Lawful<Average{}, double>);
// [/aggregator]
static_assert(combined_by<Average{}>() == 14);

// 4. The built-in one also sums exactly, so its last digit does not depend on the order of the values.
static_assert(combined_by<Mean>() == 14);

// A combiner that is lawful only on some values says which.
// [sampled_on]
constexpr auto capped = [](int a, int b) { return std::min(a + b, 100); };
constexpr auto counts = [] { return std::array{0, 1, 60, 100}; };

static_assert(!Lawful<capped, int>); // a negative value would undo the cap
static_assert(Lawful<sampled_on<capped, counts>, int>);
// [/sampled_on]

int main() {
    const auto print = [](const char* name, std::string_view text) {
        std::printf("%s: %.*s\n", name, static_cast<int>(text.size()), text.data());
    };
    print("halfway", verdict<halfway, double>.message());
    print("mean_of_list", verdict<mean_of_list, double>.message());
    std::printf("halfway, assumed lawful: %g\n", combined_by<assume_lawful<halfway>>());
    std::printf("Average: %g\nMean: %g\n", combined_by<Average{}>(), combined_by<Mean>());
}
