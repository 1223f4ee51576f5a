// Totals by keys that are not plain text.
#include "choice.hpp"

using namespace mapfold;

struct Vintage {
    std::string_view name;
    int year;
};

constexpr auto by_vintage = [](std::string_view name, int year, std::int64_t amount) {
    return std::pair{Vintage{name, year}, amount};
};

constexpr auto two_fields = columns<std::string_view, int, std::int64_t>();
constexpr auto total = combine<Sum> | reduce;

int main(int argc, char** argv) {
    return run_chosen(argc, argv, Choice{"integer_keys", columns<std::int64_t, std::int64_t>() | map | total},
                      Choice{"tuple_keys", two_fields | map | total},
                      Choice{"struct_keys", two_fields | map(by_vintage) | total});
}
