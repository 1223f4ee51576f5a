// expect: KeyField asks for a field past the key's last field
#include <mapfold/job.hpp>

using namespace mapfold;

#ifdef MISTAKE
[[maybe_unused]] constexpr auto job =
    columns<std::string_view, int, double>() | map | combine<Max> | partition<KeyField<1, 3>> | reduce;
#else
[[maybe_unused]] constexpr auto job =
    columns<std::string_view, int, double>() | map | combine<Max> | partition<KeyField<1, 2>> | reduce;
#endif
