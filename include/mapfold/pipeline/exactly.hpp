// The conversions that `emit` allows: those that lose nothing.
#pragma once

#include <mapfold/pipeline/mistakes.hpp>
#include <mapfold/record/error.hpp>
#include <mapfold/record/order.hpp>
#include <mapfold/record/text.hpp>

namespace mapfold::detail {

template <class T, template <class> class Change>
struct ChangeFields : Change<T> {};
template <template <class...> class Holder, class... Fields, template <class> class Change>
    requires Tuple<Holder<Fields...>>
struct ChangeFields<Holder<Fields...>, Change>
    : std::type_identity<Holder<typename ChangeFields<std::decay_t<Fields>, Change>::type...>> {};

template <class T>
using ViewLiteral = std::conditional<std::convertible_to<T, const char*>, std::string_view, T>;
template <class T>
using ViewString = std::conditional<Text<T>, std::string_view, T>;

/// The key or value type for something that a user's function returned.
template <class T>
using deduced_t = typename ChangeFields<std::decay_t<T>, ViewLiteral>::type;

/// `T` with views for its strings: it encodes to the same bytes, and costs no allocation.
template <class T>
using borrowed_t = typename ChangeFields<T, ViewString>::type;

[[noreturn, gnu::cold, gnu::noinline]] void refuse_to_narrow(auto number) {
    throw BadRecord("emit: " + describe(number) + " does not fit the type named in <K, V>; name a wider one");
}

template <class To, class From>
constexpr To exact_number(From x) {
    const auto y = static_cast<To>(x);
    if constexpr (Floating<To> && Integer<From>) {
        // The largest integers round up to a value that cannot be converted back.
        if constexpr (std::numeric_limits<From>::digits > std::numeric_limits<To>::digits) {
            if (y >= static_cast<To>(std::numeric_limits<From>::max()) || static_cast<From>(y) != x) {
                refuse_to_narrow(x);
            }
        }
    } else if constexpr (Integer<From>) {
        if (static_cast<From>(y) != x || (y > To{}) != (x > From{})) {
            refuse_to_narrow(x);
        }
    }
    return y;
}

/// Not `constexpr`, so that compilers instantiate it late, and do not trace it through the checks of the job.
template <Mistake M, class To, class From>
To refuse_argument() {
    reported<M>();
    std::abort();
}

template <class T>
struct Braced;

template <class To, class From>
[[gnu::always_inline]] constexpr decltype(auto) exactly(const From& x) {
    if constexpr (std::same_as<To, From>) {
        return x;
    } else if constexpr (is_instance<From, Braced>) {
        return exactly<To>(x.fields);
    } else if constexpr (Tuple<To> && Tuple<From> && requires {
                             requires std::tuple_size<To>::value == std::tuple_size<From>::value;
                         }) {
        return make_fields<To>([&]<std::size_t I> { return exactly<field_t<I, To>>(std::get<I>(x)); });
    } else if constexpr (Optional<To> && Optional<From>) {
        if (x) {
            return To(exactly<element_t<To>>(*x));
        }
        return To();
    } else if constexpr (Optional<To> && !std::same_as<From, std::nullopt_t>) {
        return To(exactly<element_t<To>>(x));
    } else if constexpr (Reversed<To> && Reversed<From>) {
        return exactly<To>(x.value);
    } else if constexpr (Reversed<To>) {
        return To(exactly<representation_t<To>>(x));
    } else if constexpr (std::floating_point<From> && Scalar<To>
                         && (!Floating<To> || sizeof(To) < sizeof(From))) {
        return refuse_argument<Mistake::emit_rounds, To, From>();
    } else if constexpr (!std::convertible_to<const From&,
                                              std::conditional_t<Text<To>, std::string_view, To>>) {
        return refuse_argument<Mistake::emit_type, To, From>();
    } else if constexpr (Scalar<To> && Number<From>) {
        return exact_number<To>(x);
    } else {
        return To(x);
    }
}

/// One element of a braced key or value. A tuple's own constructor would narrow it in silence.
template <class T>
struct BracedField {
    T value;
    // g++ 12 cannot evaluate a member string that is built in place by a call.
    constexpr BracedField(const auto& given) : value(std::move(exactly<T>(given))) {}
};

/// The parameter that takes `{a, b}` for a pair or a tuple.
template <template <class...> class Holder, class... Fields>
struct Braced<Holder<Fields...>> {
    template <class T>
    using Parameter = std::conditional_t<Product<T> || Collection<T>, const T&, BracedField<T>&&>;

    Holder<Fields...> fields;

    constexpr Braced(Parameter<Fields>... given) : fields(unwrap(given)...) {}

private:
    template <class T>
    static constexpr T&& unwrap(BracedField<T>& given) {
        return std::move(given.value);
    }
    static constexpr const auto& unwrap(const auto& given) { return given; }
};

template <class T>
using braced_t = std::conditional_t<Tuple<T>, Braced<T>, T>;

} // namespace mapfold::detail
