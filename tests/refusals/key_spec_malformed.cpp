// expect: is written -kFIELD[.BYTE][,FIELD[.BYTE]]
#include <mapfold/partitioners/key_field_spec.hpp>

using namespace mapfold;

#ifdef MISTAKE
inline const auto part = KeyFieldSpec<"-k1,2,3">("a", 3);
#else
inline const auto part = KeyFieldSpec<"-k1,3">("a", 3);
#endif
