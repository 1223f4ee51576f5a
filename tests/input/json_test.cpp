// The tests that need simdjson.
#include <input/printing.hpp>

#include <mapfold/jsonl.hpp>
#include <mapfold/record/time.hpp>

#include <boost/hana/define_struct.hpp>

using namespace mapfold;
using namespace reading;

namespace {

struct Room {
    BOOST_HANA_DEFINE_STRUCT(Room, (std::string, city), (std::optional<int>, floor));
};

struct Visit {
    BOOST_HANA_DEFINE_STRUCT(Visit, (std::chrono::sys_days, day), (Room, place),
                             (std::vector<float>, scores));
};

const std::string public_data = MAPFOLD_PUBLIC_DATA;

template <FixedString... Names>
void check_spectrum(std::initializer_list<std::string> files) {
    for (const std::string& file : files) {
        CAPTURE(file);
        simdjson::dom::parser parser;
        const simdjson::dom::array answers =
            parser.load(public_data + "/csv-spectrum/json/" + file + ".json");
        Strings expected;
        for (const simdjson::dom::object row : answers) {
            REQUIRE(row.size() == sizeof...(Names));
            expected.push_back(spell(std::string_view(row[Names.view()])...));
        }
        const std::string bytes = support::read_file(public_data + "/csv-spectrum/csvs/" + file + ".csv");
        CHECK(read_every_way(csv<Column<Names, std::string_view>...>, bytes) == expected);
    }
}

} // namespace

TEST_CASE("jsonl reads fields by name") {
    constexpr auto source = jsonl<Column<"k", std::string_view>, Column<"/n/0", std::optional<std::int8_t>>>;
    CHECK(read_every_way(source,
                         "{\"n\":[7],\"k\":\"\\u00e9\\n\"}\r\n\n{\"k\":\"b\"}\n{\"k\":\"c\",\"n\":[null]}")
          == Strings{"é\n|7", "b|", "c|"});
    CHECK(read_bytes(source, R"({"n":[1]}
{"k":1}
{"k":"a","k":"b"}
{"k":"a","n":[128]}
{"k":"a","n":[1.5]}
[])")
          == Strings{R"(!1: field "k": missing; a std::optional allows that)",
                     R"(!2: field "k": 1 is not a string)", R"(!3: field "k": given twice)",
                     R"(!4: field "/n/0": 128 is not in range for its type)",
                     R"(!5: field "/n/0": 1.5 is not an integer)", "!6: [] is not an object"});
    for (const char* const broken : {R"({"k":"a")", R"({"k":"a"} {"k":"b"})", R"({"k":"a","other":tru})"}) {
        CHECK(read_bytes(source, broken).at(0).starts_with("!1: not one JSON value"));
    }
    CHECK(read_bytes(jsonl<Visit>,
                     R"({"scores":[1,2.5],"place":{"city":"Oslo","floor":"3"},"day":"2024-01-31"})")
          == Strings{"2024-01-31|Oslo|3|[1,2.5]"});
}

TEST_CASE("csv-spectrum" * doctest::skip(!support::exists(public_data))) {
    check_spectrum<"first", "last", "address", "city", "zip">({"comma_in_quotes"});
    check_spectrum<"a", "b", "c">(
        {"empty", "empty_crlf", "newlines", "newlines_crlf", "simple", "simple_crlf", "utf8"});
    check_spectrum<"a", "b">({"escaped_quotes", "quotes_and_newlines"});
    check_spectrum<"key", "val">({"json"});
}
