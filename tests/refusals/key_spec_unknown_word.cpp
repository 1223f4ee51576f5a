// expect: a separator is its second argument
#include <mapfold/partitioners/key_field_spec.hpp>

using namespace mapfold;

#ifdef MISTAKE
inline const auto part = KeyFieldSpec<"-t: -k2">("a", 3);
#else
inline const auto part = KeyFieldSpec<"-k2", ":">("a", 3);
#endif
