// expect: needs at least one byte
#include <mapfold/partitioners/key_field_spec.hpp>

using namespace mapfold;

#ifdef MISTAKE
inline const auto part = KeyFieldSpec<"-k1", "">("a", 3);
#else
inline const auto part = KeyFieldSpec<"-k1", " ">("a", 3);
#endif
