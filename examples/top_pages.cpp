// The three most requested pages of each status, from lines of status and page: a job of two rounds.
#include <mapfold/mapfold.hpp>
using namespace mapfold;

// [job]
constexpr auto one_hit = [](int status, std::string_view page) {
    return std::pair{std::pair{status, page}, 1};
};

constexpr auto by_status = [](auto request, std::int64_t hits) {
    return std::pair{request.first, std::pair{hits, request.second}};
};

constexpr auto one_a_line = [](int status, const auto& leaders, auto& emit) {
    for (const auto& [hits, page] : leaders) {
        emit(status, {page, hits});
    }
};

constexpr auto top_pages = columns<int, std::string_view>() | map(one_hit) | combine<Sum> | map(by_status)
    | combine<Top<3>> | reduce<int, std::pair<std::string_view, std::int64_t>>(one_a_line);
// [/job]

int main(int argc, char** argv) { return run_main(top_pages, argc, argv); }
