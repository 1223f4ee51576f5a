// expect: KeyField<A, B> runs backwards
#include <mapfold/partitioners/key_field.hpp>

using namespace mapfold;

#ifdef MISTAKE
inline const auto part = KeyField<3, 2>("a", 3);
#else
inline const auto part = KeyField<2, 3>("a", 3);
#endif
