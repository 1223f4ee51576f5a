// Writing one JSON object a line.
#pragma once

#include <mapfold/formats/format.hpp>

namespace mapfold::detail {

/// `{"key":...,"value":...}`
class JsonPairFormat {
public:
    static constexpr std::string_view extension{};

    void open(const OutputSchema& schema) { decimals_ = schema.decimals; }

    void write(Buffer& out, const auto& key, const auto& value) const {
        out.append("{\"key\":");
        write_json(out, key, decimals_);
        out.append(",\"value\":");
        write_json(out, value, decimals_);
        out.append("}\n");
    }

private:
    int decimals_ = shortest;
};

/// A member for each named column.
class JsonRowFormat {
public:
    static constexpr std::string_view extension{};

    template <class...>
    void open(const OutputSchema& schema) {
        decimals_ = schema.decimals;
        for (const std::string& name : schema.names) {
            Buffer& opening = openings_.emplace_back();
            opening.push_back(openings_.size() == 1 ? '{' : ',');
            write_json_string(opening, name);
            opening.push_back(':');
        }
    }

    void write(Buffer& out, const auto& key, const auto& value) const {
        const Buffer* opening = openings_.data();
        const auto write_member = [&](const auto& column) {
            out.commit(copy_padded(out.room(opening->size()), opening->data(), opening->size()));
            ++opening;
            write_json(out, column, decimals_);
        };
        for_each_column(key, write_member);
        for_each_column(value, write_member);
        out.append("}\n");
    }

private:
    int decimals_ = shortest;
    /// What precedes each column's value.
    std::vector<Buffer> openings_;
};

} // namespace mapfold::detail
