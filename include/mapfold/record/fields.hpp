// The kinds of data that keys and values are made of, and how to take them apart.
#pragma once

#include <mapfold/record/aggregate.hpp>

#include <boost/hana/accessors.hpp>
#include <boost/hana/concept/struct.hpp>
#include <boost/hana/define_struct.hpp>
#include <boost/hana/fwd/pair.hpp>
#include <boost/hana/fwd/tuple.hpp>
#include <boost/hana/second.hpp>
#include <boost/hana/unpack.hpp>
#include <boost/pfr/core.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace mapfold {

/// Makes a class usable as a key or a value by naming the plain data that stands for it. Specialise it with
/// `static U to(const T&)` and `static T from(U)`; `T` is then ordered, stored and printed as its `U` is.
/// `T` must own its bytes. An optional `static std::string text(const T&)` prints it in another way.
template <class T>
struct Representation {};

template <int Scale>
class Decimal;

namespace detail {

__extension__ using Int128 = __int128;
__extension__ using UInt128 = unsigned __int128;

template <class T, template <class...> class Template>
inline constexpr bool is_instance = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_instance<Template<Arguments...>, Template> = true;

template <class T>
inline constexpr bool is_std_array = false;
template <class T, std::size_t N>
inline constexpr bool is_std_array<std::array<T, N>> = true;

template <class T>
concept Text = std::same_as<T, std::string> || std::same_as<T, std::string_view>;

/// `char` is one; `bool` is not.
template <class T>
concept Integer =
    (std::integral<T> && !std::same_as<T, bool>) || std::same_as<T, Int128> || std::same_as<T, UInt128>;

template <class T>
concept Floating = std::same_as<T, float> || std::same_as<T, double>;

template <class T>
concept Number = Integer<T> || Floating<T>;

template <class T>
inline constexpr bool is_decimal = false;
template <int Scale>
inline constexpr bool is_decimal<Decimal<Scale>> = true;

/// A `Decimal`, of any scale.
template <class T>
concept FixedPoint = is_decimal<T>;

template <class T>
concept Enum = std::is_enum_v<T>;

template <class T>
concept Scalar = Number<T> || FixedPoint<T> || Enum<T> || std::same_as<T, bool>;

template <class T>
concept Represented = requires(const T& x) { Representation<T>::from(Representation<T>::to(x)); };

template <Represented T>
using representation_t = std::remove_cvref_t<decltype(Representation<T>::to(std::declval<const T&>()))>;

template <class T>
concept Optional = is_instance<T, std::optional>;

template <class T>
concept Array = is_std_array<T>;

/// Known by their members, so that no job pays for including <set> and <map>.
template <class T>
concept Growable = !Text<T> && !Represented<T> && requires(T& items, typename T::value_type item) {
    items.insert(items.end(), std::move(item));
} && !requires { typename T::hasher; };

/// Any number of elements of one type, in a fixed order: an array, vector, set or map.
template <class T>
concept Collection = Array<T> || Growable<T>;

template <class T>
concept Tuple = is_instance<T, std::tuple> || is_instance<T, std::pair>;

template <class T>
concept HanaTuple = is_instance<T, boost::hana::tuple> || is_instance<T, boost::hana::pair>;

template <class T>
concept HanaStruct = std::is_class_v<T> && !Represented<T> && boost::hana::Struct<T>::value;

template <class T>
concept Struct = HanaStruct<T>
    || (std::is_class_v<T> && std::is_aggregate_v<T> && !Array<T> && !Represented<T> && is_reflectable<T>());

/// A fixed list of fields: a pair, a tuple, or a plain or Hana struct.
template <class T>
concept Product = Tuple<T> || HanaTuple<T> || Struct<T>;

/// A `std::variant`, known by its members.
template <class T>
concept Variant = !Represented<T> && requires(const T& x) { x.valueless_by_exception(); };

template <class T>
struct HeldTypes;
template <template <class...> class Holder, class... Types>
struct HeldTypes<Holder<Types...>> : std::type_identity<std::tuple<Types...>> {};

/// The `std::tuple` of the types that a variant may hold.
template <Variant T>
using alternatives_t = typename HeldTypes<T>::type;

template <std::size_t I, Variant T>
using alternative_t = std::tuple_element_t<I, alternatives_t<T>>;

/// `use.template operator()<I>()`, where `I` is the `index` of one of the alternatives of `T`.
template <Variant T, std::size_t I = 0>
constexpr auto with_index(std::size_t index, auto&& use) {
    if constexpr (I + 1 < std::tuple_size_v<alternatives_t<T>>) {
        if (index != I) {
            return with_index<T, I + 1>(index, use);
        }
    }
    return use.template operator()<I>();
}

/// `use(alternative)`, for the one that `x` holds.
template <Variant T>
constexpr auto visit_active(const T& x, auto&& use) {
    return with_index<T>(x.index(), [&]<std::size_t I> { return use(get<I>(x)); });
}

/// The `T` that holds `make.template operator()<I>()` as its alternative `I`, which is `index`.
template <Variant T>
constexpr T make_variant(std::size_t index, auto&& make) {
    return with_index<T>(
        index, [&]<std::size_t I> { return T(std::in_place_index<I>, make.template operator()<I>()); });
}

template <class T>
struct Element : std::type_identity<T> {};
template <class K, class V>
struct Element<std::pair<const K, V>> : std::type_identity<std::pair<K, V>> {};

/// What a collection or an optional holds; for a map, a pair that can be assigned to.
template <class T>
using element_t = typename Element<typename T::value_type>::type;

/// A `std::tuple` of references to the fields of a Hana tuple, pair or struct.
template <class T>
constexpr auto tie_fields(T& x) {
    using Plain = std::remove_const_t<T>;
    if constexpr (HanaTuple<Plain>) {
        return boost::hana::unpack(x, [](auto&... fields) { return std::tie(fields...); });
    } else {
        return boost::hana::unpack(boost::hana::accessors<Plain>(), [&x](auto... member) {
            return std::tie(boost::hana::second(member)(x)...);
        });
    }
}

template <class T, std::size_t... I>
auto members_of(std::index_sequence<I...>) -> HeldTypes<std::tuple<boost::pfr::tuple_element_t<I, T>...>>;

/// It only names tuples: to make one for each type would slow every build.
template <Product T>
consteval auto declared_fields() {
    if constexpr (Tuple<T> || HanaTuple<T>) {
        return HeldTypes<T>{};
    } else if constexpr (HanaStruct<T>) {
        return HeldTypes<decltype(tie_fields(std::declval<const T&>()))>{};
    } else {
        return decltype(members_of<T>(std::make_index_sequence<boost::pfr::tuple_size_v<T>>{})){};
    }
}

template <class... Fields>
auto without_references(std::type_identity<std::tuple<Fields...>>)
    -> std::tuple<std::remove_cvref_t<Fields>...>;

/// The `std::tuple` that has the same fields as `T`.
template <Product T>
using fields_t = decltype(detail::without_references(declared_fields<T>()));

template <Product T>
inline constexpr std::size_t field_count = std::tuple_size_v<fields_t<T>>;

template <std::size_t I, Product T>
using field_t = std::tuple_element_t<I, fields_t<T>>;

/// Field `I`, counted from 0. It avoids making a tuple, which is slow in a constant expression.
template <std::size_t I, class T>
[[gnu::always_inline]] constexpr auto& field(T& x) {
    using Plain = std::remove_const_t<T>;
    if constexpr (Tuple<Plain>) {
        return std::get<I>(x);
    } else if constexpr (HanaTuple<Plain> || HanaStruct<Plain>) {
        return std::get<I>(tie_fields(x));
    } else {
        return boost::pfr::get<I>(x);
    }
}

template <class T>
constexpr decltype(auto) apply_fields(T& x, auto&& f) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) -> decltype(auto) {
        return f(field<I>(x)...);
    }(std::make_index_sequence<field_count<std::remove_const_t<T>>>{});
}

constexpr void for_each_field(auto& x, auto&& f) {
    apply_fields(x, [&f](auto&... fields) { (f(fields), ...); });
}

/// Builds a `T` from `make.template operator()<I>()` for each of its fields, in order.
template <Product T>
[[gnu::always_inline]] constexpr T make_fields(auto&& make) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
        if constexpr (HanaStruct<T>) {
            // An adapted struct may list its members in another order than it declares them.
            T made{};
            ((field<I>(made) = make.template operator()<I>()), ...);
            return made;
        } else {
            return T { make.template operator()<I>()... };
        }
    }(std::make_index_sequence<field_count<T>>{});
}

/// Holds other data, directly.
template <class T>
concept Compound = Optional<T> || Collection<T> || Product<T> || Variant<T>;

/// Whether `test.template operator()<Part>()` holds for a type that `T` holds directly.
template <Compound T>
consteval bool any_part(auto test) {
    const auto any_of = [test]<class... Parts>(std::type_identity<std::tuple<Parts...>>) {
        return (test.template operator()<Parts>() || ...);
    };
    if constexpr (Product<T>) {
        return any_of(std::type_identity<fields_t<T>>{});
    } else if constexpr (Variant<T>) {
        return any_of(std::type_identity<alternatives_t<T>>{});
    } else {
        return test.template operator()<element_t<T>>();
    }
}

template <class T>
consteval bool is_data() {
    if constexpr (Represented<T>) {
        return is_data<representation_t<T>>();
    } else if constexpr (Compound<T>) {
        return !any_part<T>([]<class Part> { return !is_data<Part>(); });
    } else {
        return Scalar<T> || Text<T>;
    }
}

} // namespace detail

/// What a key or a value may be: a number, `Decimal`, `bool`, enum or string, a type with a `Representation`,
/// or an optional, variant, pair, tuple, array, vector, set, map or struct of those. Hana's pairs, tuples and
/// structs count too. It needs no hash, order or serializer.
template <class T>
concept Data = detail::is_data<T>();

} // namespace mapfold
