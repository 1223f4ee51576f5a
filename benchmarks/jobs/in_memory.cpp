// Sums pairs that are in memory, with `run` or with the loop that one would write by hand. It prints the
// seconds that this took, and then writes the totals to OUTPUT.
//
//     in_memory run|loop ROWS KEYS THREADS OUTPUT
#include <mapfold/mapfold.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <random>

namespace {

using Pairs = std::vector<std::pair<std::string, std::int64_t>>;

Pairs random_pairs(std::uint64_t rows, std::uint64_t keys) {
    std::mt19937_64 random(1);
    Pairs pairs;
    pairs.reserve(rows);
    for (std::uint64_t row = 0; row < rows; ++row) {
        pairs.emplace_back(std::to_string(row % keys * 2'654'435'761 % 999'999'999'989), random() % 100);
    }
    std::shuffle(pairs.begin(), pairs.end(), random);
    return pairs;
}

auto sum_with_run(const Pairs& pairs, std::size_t threads) {
    using namespace mapfold;
    Options options;
    options.threads = threads;
    return run(map | combine<Sum> | reduce, pairs, options);
}

Pairs sum_with_loop(const Pairs& pairs) {
    boost::unordered_flat_map<std::string, std::int64_t> totals;
    for (const auto& [key, amount] : pairs) {
        totals[key] += amount;
    }
    Pairs sorted(totals.begin(), totals.end());
    std::sort(sorted.begin(), sorted.end());
    return sorted;
}

void time_and_write(auto sum, const std::string& path) {
    const auto start = std::chrono::steady_clock::now();
    const auto totals = sum();
    std::printf("%f\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());

    std::ofstream output(path);
    for (const auto& [key, total] : totals) {
        output << key << '\t' << total << '\n';
    }
}

} // namespace

int main(int argc, char** argv) {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.size() != 5) {
        std::fputs("usage: in_memory run|loop ROWS KEYS THREADS OUTPUT\n", stderr);
        return 2;
    }
    const Pairs pairs = random_pairs(std::stoull(arguments[1]), std::stoull(arguments[2]));
    if (arguments[0] == "run") {
        time_and_write([&] { return sum_with_run(pairs, std::stoull(arguments[3])); }, arguments[4]);
    } else {
        time_and_write([&] { return sum_with_loop(pairs); }, arguments[4]);
    }
}
