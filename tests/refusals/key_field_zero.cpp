// expect: fields count from 1
#include <mapfold/partitioners/key_field.hpp>

using namespace mapfold;

#ifdef MISTAKE
inline const auto part = KeyField<0>("a", 3);
#else
inline const auto part = KeyField<1>("a", 3);
#endif
