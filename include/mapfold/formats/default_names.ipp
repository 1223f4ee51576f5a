#pragma once

#include <mapfold/formats/default_names.hpp>
#include <mapfold/linkage.hpp>

namespace mapfold::detail {

MAPFOLD_CORE void add_numbered(std::vector<std::string>& names, std::string_view stem, std::size_t columns) {
    for (std::size_t number = 1; number <= columns; ++number) {
        names.push_back(concat({stem, columns == 1 ? "" : std::to_string(number)}));
    }
}

MAPFOLD_CORE void qualify_shared(std::vector<std::string>& names, std::size_t key_columns) {
    for (std::size_t key = 0; key < key_columns; ++key) {
        for (std::size_t value = key_columns; value < names.size(); ++value) {
            if (names[key] == names[value]) {
                names[key] = concat({"key_", names[key]});
                names[value] = concat({"value_", names[value]});
            }
        }
    }
}

} // namespace mapfold::detail
