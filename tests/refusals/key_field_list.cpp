// expect: for several ranges write KeyFieldSpec
#include <mapfold/partitioners/key_field.hpp>

using namespace mapfold;

#ifdef MISTAKE
inline const auto part = KeyField<1, 2, 3>("a", 3);
#else
inline const auto part = KeyField<1, 3>("a", 3);
#endif
