// k-means over lines of x and y, starting from the first k points:  kmeans K FILE
#include <mapfold/mapfold.hpp>

#include <range/v3/algorithm/min_element.hpp>

#include <cstdio>

using namespace mapfold;

namespace {

using Point = std::pair<double, double>;

void print_centres(std::size_t k, const std::string& path) {
    // [loop]
    // Parsed once. With no reducers, the pairs keep their order.
    const auto points = run(columns<double, double>() | map, files({path}), {.reducers = 0});
    std::vector<Point> centres(points.begin(),
                               points.begin() + static_cast<std::ptrdiff_t>(std::min(k, points.size())));

    const auto to_nearest = [&centres](double x, double y) {
        const auto distance = [=](Point c) {
            return (c.first - x) * (c.first - x) + (c.second - y) * (c.second - y);
        };
        return std::pair{ranges::min_element(centres, {}, distance) - centres.begin(), Point{x, y}};
    };

    for (std::vector<Point> before; centres != before;) {
        before = centres;
        for (const auto& [index, mean] : run(map(to_nearest) | combine<Each<Mean, Mean>>, points)) {
            centres[static_cast<std::size_t>(index)] = {std::get<0>(mean), std::get<1>(mean)};
        }
    }
    // [/loop]
    for (const auto& [x, y] : centres) {
        std::printf("%g\t%g\n", x, y);
    }
}

} // namespace

int main(int argc, char** argv) try {
    if (argc != 3 || parse<std::size_t>(argv[1]) == 0) {
        throw Error("usage: kmeans K FILE, with K from 1 up");
    }
    print_centres(parse<std::size_t>(argv[1]), argv[2]);
} catch (const std::exception& error) {
    std::fprintf(stderr, "kmeans: %s\n", error.what());
    return 1;
}
