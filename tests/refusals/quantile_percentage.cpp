// expect: the median is Quantile<50>
#include <mapfold/combiners/quantile.hpp>

using namespace mapfold;

#ifdef MISTAKE
inline constexpr auto tail = Quantile<999>;
#else
inline constexpr auto tail = Quantile<99.9>;
#endif
