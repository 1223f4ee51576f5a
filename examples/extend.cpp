// A source, a key type, a combiner and a partitioner of your own, with no change to the library.
// From lines such as "10.0.0.7 took 35", it finds how far apart each host's timings lie.
#include <mapfold/mapfold.hpp>
using namespace mapfold;

// [key]
class Address {
public:
    constexpr explicit Address(std::uint32_t bits) : bits_(bits) {}
    [[nodiscard]] constexpr std::uint32_t bits() const { return bits_; }

private:
    std::uint32_t bits_;
};

// Stored and sorted as a number, so that 10.0.0.9 comes before 10.0.0.10; printed with dots.
template <>
struct mapfold::Representation<Address> {
    static constexpr std::uint32_t to(Address address) { return address.bits(); }
    static constexpr Address from(std::uint32_t bits) { return Address(bits); }
    static std::string text(Address address) {
        const auto byte = [=](int shift) { return std::to_string(address.bits() >> shift & 0xFF); };
        return byte(24) + '.' + byte(16) + '.' + byte(8) + '.' + byte(0);
    }
};
// [/key]

// [source]
struct TimingLog {
    using record = std::tuple<Address, int>;

    static constexpr void parse(std::string_view line, auto&& yield) {
        std::uint32_t bits = 0;
        for (const std::string_view separator : {".", ".", ".", " took "}) {
            const std::size_t end = line.find(separator);
            if (end == std::string_view::npos) {
                throw BadRecord("expected a line such as \"10.0.0.7 took 35\"");
            }
            bits = bits << 8 | mapfold::parse<std::uint8_t>(line.substr(0, end));
            line.remove_prefix(end + separator.size());
        }
        yield(Address(bits), mapfold::parse<int>(line));
    }
};
// [/source]

// [combiner]
struct Span {
    struct Ends {
        int low, high;
    };
    static constexpr Ends lift(int x) { return {x, x}; }
    static constexpr Ends merge(Ends a, Ends b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }
    static constexpr std::int64_t finish(Ends ends) { return std::int64_t{ends.high} - ends.low; }
};
// [/combiner]

// [partitioner]
constexpr auto by_subnet = [](Address host, std::size_t parts) { return (host.bits() >> 8) % parts; };
// [/partitioner]

// [job]
constexpr auto jitter = TimingLog{} | map | combine<Span{}> | partition<by_subnet> | reduce;
// [/job]

static_assert(eval(jitter, std::array{"10.0.0.7 took 35", "10.0.0.7 took 20"})[0].second == 15);

int main(int argc, char** argv) { return run_main(jitter, argc, argv); }
