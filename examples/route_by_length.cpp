// Sorts lines into three folders by how many fields they have. With -r 0 each folder keeps the input's order.
#include <mapfold/mapfold.hpp>

#include <range/v3/iterator/operations.hpp>

using namespace mapfold;

// [job]
enum class Length : std::uint8_t { too_short, valid, too_long };

constexpr auto with_field_count = [](std::string_view line) {
    return std::pair{line, ranges::distance(words(line))};
};

constexpr auto by_length = [](std::string_view /*line*/, auto fields) {
    return fields == 3 ? Length::valid : fields < 3 ? Length::too_short : Length::too_long;
};

constexpr auto route_by_length = map(with_field_count) | route<"short", "valid", "long">(by_length);
// [/job]

int main(int argc, char** argv) { return run_main(route_by_length, argc, argv); }
