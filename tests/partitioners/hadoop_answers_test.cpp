// Every row of hadoop-partitions.tsv, which holds the answers of Hadoop's own classes.
#include <mapfold/partitioners/all.hpp>

#include <doctest/doctest.h>

#include <cstdio>
#include <map>

namespace {

using namespace mapfold;

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> pieces(1);
    for (const char c : text) {
        if (c == separator) {
            pieces.emplace_back();
        } else {
            pieces.back() += c;
        }
    }
    return pieces;
}

std::string from_hex(const std::string& hex) {
    std::string bytes;
    for (std::size_t i = 0; i < hex.size(); i += 2) {
        bytes += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
    }
    return bytes;
}

std::int64_t from_decimal(const std::string& digits) { return std::stoll(digits); }

struct Row {
    std::string line;
    std::string partitioner;
    std::map<std::string, std::string> settings;
    std::string type;
    std::string key;
    std::size_t parts;
    std::size_t expected;
};

std::vector<Row> read_rows() {
    std::FILE* const file = std::fopen(MAPFOLD_TEST_DATA "/hadoop-partitions.tsv", "rb");
    REQUIRE(file != nullptr);
    std::string text(1 << 20, '\0');
    text.resize(std::fread(text.data(), 1, text.size(), file));
    std::fclose(file);

    std::vector<Row> rows;
    for (const std::string& line : split(text.substr(text.find('\n') + 1), '\n')) {
        if (const auto cells = split(line, '\t'); cells.size() == 6) {
            rows.push_back(
                {line, cells[0], {}, cells[2], cells[3], std::stoul(cells[4]), std::stoul(cells[5])});
            for (const std::string& setting : split(cells[1], ';')) {
                const auto name_and_value = split(setting, '=');
                rows.back().settings[name_and_value.front()] = name_and_value.back();
            }
        }
    }
    return rows;
}

/// Gives `partitioner` the row's key, in the C++ type that stands for its Writable.
std::size_t part_of(const auto& partitioner, const Row& row) {
    const auto bits = [&row] { return std::uint64_t{std::stoull(row.key, nullptr, 16)}; };
    if (row.type == "text") {
        return partitioner(from_hex(row.key), row.parts);
    }
    if (row.type == "bytes") {
        const std::string bytes = from_hex(row.key);
        return partitioner(std::vector<std::uint8_t>(bytes.begin(), bytes.end()), row.parts);
    }
    if (row.type == "int") {
        return partitioner(std::stoi(row.key), row.parts);
    }
    if (row.type == "long") {
        return partitioner(from_decimal(row.key), row.parts);
    }
    if (row.type == "float") {
        return partitioner(std::bit_cast<float>(static_cast<std::uint32_t>(bits())), row.parts);
    }
    if (row.type == "double") {
        return partitioner(std::bit_cast<double>(bits()), row.parts);
    }
    REQUIRE(row.type == "boolean");
    return partitioner(row.key == "true", row.parts);
}

std::size_t part_among_points(const Row& row, auto read) {
    std::vector<decltype(read(row.key))> points;
    if (row.parts > 1) {
        for (const std::string& point : split(row.settings.at("splits"), ',')) {
            points.push_back(read(point));
        }
    }
    return SplitPoints(points)(read(row.key), row.parts);
}

std::size_t answer(const Row& row) {
    const auto& settings = row.settings;
    if (row.partitioner == "Hash") {
        return part_of(Hash, row);
    }
    if (row.partitioner == "Binary") {
        const auto offset = [&](const char* side, int otherwise) {
            return settings.contains(side) ? std::stoi(settings.at(side)) : otherwise;
        };
        return part_of(BinaryPartitioner(offset("left", 0), offset("right", -1)), row);
    }
    if (row.partitioner == "KeyField") {
        return part_of(KeyFieldBasedPartitioner(settings.at("opts"), from_hex(settings.at("sep"))), row);
    }
    REQUIRE(row.partitioner == "TotalOrder");
    return row.type == "text" ? part_among_points(row, from_hex) : part_among_points(row, from_decimal);
}

TEST_CASE("every key goes to the part that Hadoop chose") {
    const std::vector<Row> rows = read_rows();
    CHECK(rows.size() == 2787);
    for (const Row& row : rows) {
        CAPTURE(row.line);
        CHECK(answer(row) == row.expected);
    }
}

/// Checks `partitioner` on the rows that have its options, of which there must be some.
void check_rows_with(std::string_view options, const auto& partitioner) {
    static const std::vector<Row> rows = read_rows();
    int checked = 0;
    for (const Row& row : rows) {
        if (row.partitioner == "KeyField" && row.settings.at("opts") == options
            && row.settings.at("sep") == "09") {
            CAPTURE(row.line);
            CHECK(part_of(partitioner, row) == row.expected);
            ++checked;
        }
    }
    CHECK(checked > 0);
}

TEST_CASE("so it does when the fields are given while compiling") {
    check_rows_with("-k1,1", KeyField<1>);
    check_rows_with("-k3,3", KeyField<3>);
    check_rows_with("-k2,4", KeyField<2, 4>);
    check_rows_with("-k2", KeyField<2, 0>);
    check_rows_with("-k1,2", KeyFieldSpec<"-k1,2">);
    check_rows_with("", KeyFieldSpec<"">);
}

} // namespace
