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

inline constexpr auto pairs = mapfold::columns<std::string_view, int>();
inline constexpr auto amounts =
    mapfold::csv<mapfold::Column<"k", std::string_view>, mapfold::Column<"v", double>>;

/// The records, with the advice after each error's cause cut off.
inline Strings abridged(Strings records) {
    for (std::string& record : records) {
        record.resize(record.starts_with('!') ? std::min(record.size(), record.find("; ")) : record.size());
    }
    return records;
}

/// True if reading ended with an error that no `--skip-bad` passes over, and that says `what`.
inline bool fails(const Strings& records, std::string_view what) {
    return !records.empty() && records.back().starts_with("!!") && support::contains(records.back(), what);
}

/// What the summary would say of a file that holds `bytes`, as "title lines 2".
inline Strings passed_over(AnySource source, std::string_view bytes) {
    const support::TempFolder folder;
    Strings counts;
    for (const auto& [what, count] : read_all(source, {folder.write("in", bytes)}).passed_over) {
        counts.push_back(what + ' ' + std::to_string(count));
    }
    std::sort(counts.begin(), counts.end());
    return counts;
}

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
