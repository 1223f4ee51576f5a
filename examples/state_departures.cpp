// Departures from each state, as a join and then a sum:  state_departures routes=FILE airports=FILE
#include <mapfold/mapfold.hpp>
using namespace mapfold;

// [job]
using Name = std::string_view;

constexpr auto routes = input("routes", csv<Column<"origin", Name>, Column<"count", int>>) | map;
constexpr auto airports = input("airports", csv<Column<"iata", Name>, Column<"state", Name>>) | map;

constexpr auto by_state = [](Name /*airport*/, int flights, Name state) { return std::pair{state, flights}; };

constexpr auto state_departures = join(routes, airports) | map(by_state) | combine<Sum> | reduce;
// [/job]

int main(int argc, char** argv) { return run_main(state_departures, argc, argv); }
