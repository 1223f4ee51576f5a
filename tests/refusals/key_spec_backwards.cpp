// expect: runs backwards
#include <mapfold/partitioners/key_field_spec.hpp>

using namespace mapfold;

#ifdef MISTAKE
inline const auto part = KeyFieldSpec<"-k2,1">("a", 3);
#else
inline const auto part = KeyFieldSpec<"-k1,2">("a", 3);
#endif
