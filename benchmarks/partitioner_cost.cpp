// What each partitioner costs a key. Prints lines of a name, a tab and nanoseconds.
#include <mapfold/partitioners/all.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <random>

namespace {

using namespace mapfold;

/// Too many for the branch predictor to learn, and few enough to stay in the cache as a run's keys do.
constexpr std::size_t key_count = 20'000;

/// A run's count of parts is unknown while compiling, so it costs a real division.
volatile std::size_t part_count = 37;
volatile std::size_t sink = 0;

std::mt19937_64 bits(1);

/// From 3 to 12 letters.
std::string word() {
    std::string letters(3 + bits() % 10, ' ');
    std::generate(letters.begin(), letters.end(), [] { return static_cast<char>('a' + bits() % 26); });
    return letters;
}

int below(unsigned limit) { return static_cast<int>(bits() % limit); }

auto make_keys(auto make, std::size_t count = key_count) {
    std::vector<decltype(make())> keys(count);
    std::generate(keys.begin(), keys.end(), make);
    return keys;
}

/// Prints the best of many passes over `keys`.
void measure(const char* name, const auto& partitioner, const auto& keys) {
    using Clock = std::chrono::steady_clock;
    auto best = Clock::duration::max();
    for (int pass = 0; pass < 50; ++pass) {
        const auto start = Clock::now();
        const std::size_t parts = part_count;
        std::size_t total = 0;
        for (const auto& key : keys) {
            total += partitioner(key, parts);
        }
        sink = total;
        best = std::min(best, Clock::now() - start);
    }
    std::printf("%s\t%.1f\n", name, std::chrono::duration<double, std::nano>(best).count() / key_count);
}

} // namespace

int main() {
    const auto integers = make_keys([] { return below(1'000'000'000); });
    const auto texts = make_keys(word);
    const auto urls = make_keys([] { return "https://www.example.org/catalogue/products/" + word(); });
    const auto tuples = make_keys([] { return std::tuple(word(), 1900 + below(120), below(366)); });
    const auto rows =
        make_keys([] { return word() + '\t' + std::to_string(1900 + below(120)) + '\t' + word(); });
    auto points = make_keys(word, part_count - 1);
    std::sort(points.begin(), points.end());

    measure("Hash, int", Hash, integers);
    measure("Hash, word", Hash, texts);
    measure("Hash, 50-byte URL", Hash, urls);
    measure("Hash, tuple of 3", Hash, tuples);
    measure("Binary<1, -2>, word", Binary<1, -2>, texts);
    measure("KeyField<1, 2>, tuple of 3", KeyField<1, 2>, tuples);
    measure("KeyField<1, 2>, text of 3 fields", KeyField<1, 2>, rows);
    measure("KeyFieldSpec, 2 ranges, text of 3 fields", KeyFieldSpec<"-k1,1 -k3.2,3.4">, rows);
    measure("KeyFieldSpec, 2 ranges, tuple of 3", KeyFieldSpec<"-k1,1 -k3.2,3.4">, tuples);
    measure("Spread, int", Spread, integers);
    measure("Spread, word", Spread, texts);
    measure("Spread, 50-byte URL", Spread, urls);
    measure("SplitPoints, 36 points, word", SplitPoints(points), texts);

    const std::uint64_t all_records = 1'000'000'000 + sink;
    const auto by_position = [all_records](int records_before, std::size_t parts) {
        return TotalOrder.part_of(static_cast<std::uint64_t>(records_before), all_records, parts);
    };
    measure("TotalOrder", by_position, integers);
}
