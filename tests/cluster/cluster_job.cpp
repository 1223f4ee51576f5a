// One job with everything whose result could depend on how a cluster cuts and orders the work.
#include <mapfold/mapfold.hpp>

using namespace mapfold;

namespace {

using Name = std::string_view;

Parameter<std::string> label{"label", "", "is written into every record"};
Parameter<std::string> trap{"trap", "", "the first reducer to create this file waits for its worker's death"};
Parameter<bool> lawless{"lawless", false, "makes the combiner subtract"};

void fall_into_trap() {
    if (const int file = ::open(trap->c_str(), O_WRONLY | O_CREAT | O_EXCL, 0600); file >= 0) {
        const pid_t executor = ::getppid();
        detail::File(file, *trap).write(std::getenv("WORKER"));
        while (::getppid() == executor) {
            ::usleep(10'000);
        }
        ::_exit(1);
    }
}

constexpr auto with_position = [](Name user, Name page, int seconds, auto& emit) {
    emit.count("total time", seconds);
    if (seconds == 0) {
        std::puts("A mapper may print.");
    }
    emit(page, std::string(user) + ' ' + std::string(emit.file()) + ':' + std::to_string(emit.offset()));
};

constexpr auto by_user = [](Name /*page*/, Name visit, Name topic) {
    return std::pair{visit.substr(0, visit.find(' ')), std::string(topic) + ' ' + std::string(visit)};
};

constexpr auto by_country = [](Name /*user*/, Name visit, std::optional<int> country) {
    return std::pair{country.value_or(-1), visit};
};

constexpr auto in_order_of_arrival = [](int country, auto visits, auto& emit) {
    fall_into_trap();
    for (const Name visit : visits) {
        emit.count("visits");
        emit(country, *label + std::string(visit));
    }
};

constexpr auto add = [](int a, int b) { return *lawless ? a - b : a + b; };
constexpr auto by_parity = [](int country, const std::string& /*visit*/) { return country & 1; };

constexpr auto visits =
    input("visits", columns<Name, Name, int>().skip_header(2)) | map<Name, std::string>(with_position);
constexpr auto pages = input("pages", csv<Column<"page", Name>, Column<"topic", Name>>) | map;
constexpr auto users =
    input("users", columns<Name, int>()) | map | combine<checked_at_run_time<add>> | reduce;

constexpr auto job = left_join(join(visits, in_memory(pages)) | map(by_user), users) | map(by_country)
    | reduce<int, std::string>(in_order_of_arrival) | route<"even", "odd">(by_parity);

} // namespace

int main(int argc, char** argv) { return run_main(job, argc, argv, label, trap, lawless); }
