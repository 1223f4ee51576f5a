// orders=customer<TAB>amount and customers=customer<TAB>place: the total spent in each place.
#include <mapfold/mapfold.hpp>

using namespace mapfold;

constexpr auto orders = input("orders", columns<std::string_view, std::int64_t>()) | map;
constexpr auto customers = input("customers", columns<std::string_view, std::string_view>()) | map;

constexpr auto by_place = [](std::string_view, std::int64_t amount, std::string_view place) {
    return std::pair{place, amount};
};

constexpr auto job = join(orders, customers) | map(by_place) | combine<Sum> | reduce;

int main(int argc, char** argv) { return run_main(job, argc, argv); }
