// expect: a jsonl field must be a number
#include <mapfold/jsonl.hpp>

using namespace mapfold;

#ifdef MISTAKE
inline constexpr auto source = jsonl<Column<"city", const char*>>;
#else
inline constexpr auto source = jsonl<Column<"city", std::string_view>>;
#endif
