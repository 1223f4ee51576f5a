// The time to parse this is the unit of compile time.
#include <range/v3/all.hpp>
