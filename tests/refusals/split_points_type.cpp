// expect: needs a std::vector of the job's key type
#include <mapfold/partitioners/split_points.hpp>

using namespace mapfold;

#ifdef MISTAKE
inline const auto part = SplitPoints(std::vector{10})("a", 2);
#else
inline const auto part = SplitPoints(std::vector{10})(7L, 2);
#endif
