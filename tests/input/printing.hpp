// Lets a failed check show the records that it compared.
#pragma once

#include <input/reading.hpp>

#include <doctest/doctest.h>

template <>
struct doctest::StringMaker<reading::Strings> {
    static String convert(const reading::Strings& records) {
        std::string text;
        for (const std::string& record : records) {
            text += '[' + mapfold::detail::printable(record, 400) + ']';
        }
        return text.c_str();
    }
};

namespace reading {

/// What `action` throws, or "no error".
std::string error_of(auto action) {
    try {
        action();
    } catch (const mapfold::Error& error) {
        return error.what();
    }
    return "no error";
}

} // namespace reading
