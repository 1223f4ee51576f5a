#include <fuzz/target.hpp>

#include <mapfold/record/time.hpp>

bool holds_for(const Sample& sample) {
    using namespace mapfold;
    // With no model for the search for a header, decimal marks or dates, the split size at least must not
    // matter.
    constexpr auto typed = csv<Column<"a", double>, Column<"b", std::optional<std::chrono::sys_seconds>>>;
    return reading::csv_matches_model(sample.text, sample.settings)
        && reading::read_bytes(typed, sample.text, sample.settings)
        == reading::read_bytes(typed, sample.text);
}
