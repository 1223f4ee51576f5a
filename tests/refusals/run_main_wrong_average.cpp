// expect: not associative
#include <mapfold/mapfold.hpp>

using namespace mapfold;

#ifdef MISTAKE
int main(int argc, char** argv) {
    return run_main(columns<std::string_view, double>() | map
                        | combine<[](double a, double b) { return (a + b) / 2; }>,
                    argc, argv);
}
#else
int main(int argc, char** argv) {
    return run_main(columns<std::string_view, double>() | map | combine<Mean>, argc, argv);
}
#endif
