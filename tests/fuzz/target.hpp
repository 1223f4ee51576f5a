#pragma once

#include <input/properties.hpp>

/// A fuzzer's input: its first byte chooses the split size, and the rest is the text.
struct Sample {
    std::string_view text;
    reading::ReadSettings settings;
};

/// Defined by each fuzzer.
bool holds_for(const Sample& sample);

// NOLINTNEXTLINE(misc-definitions-in-headers): each fuzzer is one source file.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (size != 0
        && !holds_for({{reinterpret_cast<const char*>(data) + 1, size - 1}, {.split_size = data[0]}})) {
        std::abort();
    }
    return 0;
}
