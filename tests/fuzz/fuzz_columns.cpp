#include <fuzz/target.hpp>

bool holds_for(const Sample& sample) { return reading::columns_match_model(sample.text, sample.settings); }
