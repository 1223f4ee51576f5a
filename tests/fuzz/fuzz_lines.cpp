#include <fuzz/target.hpp>

bool holds_for(const Sample& sample) {
    return reading::lines_match_model(sample.text, sample.settings)
        && reading::words_match_model(sample.text);
}
