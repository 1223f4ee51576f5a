// expect: count from 1
#include <mapfold/partitioners/key_field_spec.hpp>

using namespace mapfold;

#ifdef MISTAKE
inline const auto part = KeyFieldSpec<"-k1.0,1.3">("a", 3);
#else
inline const auto part = KeyFieldSpec<"-k1.1,1.3">("a", 3);
#endif
