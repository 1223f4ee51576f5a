// The Parquet type that stands for each C++ type.
#pragma once

#include <mapfold/formats/named_columns.hpp>
#include <mapfold/parquet/array.hpp>
#include <mapfold/record/decimal.hpp>
#include <mapfold/record/time.hpp>
#include <mapfold/text/fields_text.hpp>

namespace mapfold::detail::columnar {

template <class T>
Field integer_field(Kind kind, Unit unit = {}) {
    constexpr bool is_signed = T(-1) < T(0);
    constexpr int bits = 8 * sizeof(T);
    constexpr auto most =
        static_cast<Int128>(~UInt128{0} >> (128 - bits + (is_signed || bits == 128 ? 1 : 0)));
    return {.kind = kind,
            .bits = bits,
            .is_signed = is_signed,
            .unit = unit,
            .least = is_signed ? -most - 1 : 0,
            .most = most};
}

template <class D>
Field time_field(Kind kind) {
    Field field = integer_field<std::int64_t>(kind, {D::period::num, D::period::den});
    field.least = std::max<Int128>(field.least, D::min().count());
    field.most = std::min<Int128>(field.most, D::max().count());
    return field;
}

/// The least of the stored integers that has this many bits.
template <std::size_t Bits>
using stored_integer_t =
    std::conditional_t<Bits <= 32, std::int32_t, std::conditional_t<Bits <= 64, std::int64_t, Int128>>;

/// A type that is one number in Parquet. It has its `field()`, and goes `to` and `from` the `Stored` number.
template <class T>
struct NumberLeaf {};

template <class T, class S>
struct StoredAs {
    using Stored = S;
    static constexpr S to(T x) { return static_cast<S>(x); }
    static constexpr T from(S stored) { return static_cast<T>(stored); }
};

template <>
struct NumberLeaf<bool> : StoredAs<bool, std::int32_t> {
    static Field field() { return {.kind = Kind::boolean, .bits = 8, .most = 1}; }
};

template <Integer T>
    requires(!std::same_as<T, char>)
struct NumberLeaf<T> : StoredAs<T, stored_integer_t<8 * sizeof(T) + (T(-1) < T(0) ? 0 : 1)>> {
    static Field field() { return integer_field<T>(Kind::integer); }
};

template <Enum T>
    requires(!Represented<T> && !std::same_as<std::underlying_type_t<T>, char>)
struct NumberLeaf<T> : StoredAs<T, typename NumberLeaf<std::underlying_type_t<T>>::Stored> {
    static Field field() { return NumberLeaf<std::underlying_type_t<T>>::field(); }
};

template <Floating T>
struct NumberLeaf<T> : StoredAs<T, double> {
    static Field field() { return {.kind = Kind::floating, .bits = 8 * sizeof(T)}; }
};

template <int Scale>
struct NumberLeaf<Decimal<Scale>> {
    using Stored = Int128;
    static Field field() {
        constexpr Int128 most = ten_to(decimal_digits) - 1;
        return {.kind = Kind::decimal,
                .bits = 128,
                .scale = Scale,
                .unit = {1, ten_to(Scale)},
                .least = -most,
                .most = most};
    }
    static constexpr Stored to(Decimal<Scale> x) { return x.units(); }
    static constexpr auto from(Stored units) { return Decimal<Scale>::from_units(units); }
};

template <CalendarClock Clock, Ticks D>
struct NumberLeaf<std::chrono::time_point<Clock, D>> : Representation<std::chrono::time_point<Clock, D>> {
    using Stored = std::int64_t;
    static constexpr Kind time_kind = D::period::num % std::chrono::days::period::num == 0 ? Kind::date
        : std::same_as<Clock, std::chrono::local_t>                                        ? Kind::local_time
                                                                                           : Kind::utc_time;
    static Field field() { return time_field<D>(time_kind); }
};

template <>
struct NumberLeaf<std::chrono::year_month_day> {
    using Stored = std::int64_t;
    using Date = std::chrono::year_month_day;

    static Field field() {
        Field days = time_field<std::chrono::days>(Kind::date);
        days.least = to(std::chrono::year::min() / 1 / 1);
        days.most = to(std::chrono::year::max() / 12 / 31);
        return days;
    }
    static constexpr Stored to(Date date) {
        if (!date.ok()) {
            throw_as<Error>(
                {"cannot write ", date_text(date), " as Parquet: it is not a day in the calendar"});
        }
        return std::chrono::sys_days(date).time_since_epoch().count();
    }
    static constexpr Date from(Stored days) { return std::chrono::sys_days(std::chrono::days(days)); }
};

template <Ticks D>
struct NumberLeaf<std::chrono::hh_mm_ss<D>> : Representation<std::chrono::hh_mm_ss<D>> {
    using Stored = std::int64_t;
    static Field field() { return time_field<D>(Kind::time_of_day); }
};

template <class T>
concept IsNumber = requires { NumberLeaf<T>::field(); };

template <class T>
concept IsBytes = std::same_as<T, std::vector<std::byte>>;

/// Written as the text that it is in every other format.
template <class T>
concept IsSpelled = !IsNumber<T>
    && (SelfPrinting<T> || Variant<T>
        || (Scalar<T> && !Represented<T>) || (Product<T> && std::is_empty_v<T>));

/// Read from text.
template <class T>
concept IsParsed = IsSpelled<T> || (SelfParsing<T> && !IsNumber<T>)
    || (SelfParsing<Representation<T>> && !IsNumber<T> && !IsNumber<representation_t<T>>);

/// Parquet's maps have each key once, so a multimap is a list of pairs.
template <class T>
concept IsMap = Growable<T> && requires(T& items, typename T::key_type key) { items.at(key); };

template <class T>
void parse_number_into(std::string_view text, ColumnArray& array, std::size_t slot) {
    const auto keep = [&]<class N>(N x) {
        array.values<typename NumberLeaf<N>::Stored>()[slot] = NumberLeaf<N>::to(x);
    };
    if constexpr (IsNumber<T>) {
        keep(mapfold::parse<T>(text));
    } else {
        keep(Representation<T>::to(mapfold::parse<T>(text)));
    }
}

enum class Use : std::uint8_t { reading, writing };

template <class T, Use U = Use::writing>
Field field_of();

/// A field for each of the types, with `names` if there are any.
template <Use U, class... T>
std::vector<Field> fields_of(std::type_identity<std::tuple<T...>>,
                             std::span<const std::string_view> names = {}) {
    std::vector<Field> fields{field_of<T, U>()...};
    for (std::size_t i = 0; i < names.size(); ++i) {
        fields[i].name = names[i];
    }
    return fields;
}

template <class T, Use U>
Field field_of() {
    Field field;
    if constexpr (IsNumber<T>) {
        field = NumberLeaf<T>::field();
        if constexpr (U == Use::reading) {
            field.parse = parse_number_into<T>;
        }
    } else if constexpr (Text<T> || IsBytes<T> || (U == Use::reading ? IsParsed<T> : IsSpelled<T>)) {
        field = {.kind = IsBytes<T> ? Kind::bytes : Kind::text, .optional = Variant<T>};
    } else if constexpr (Represented<T>) {
        field = field_of<representation_t<T>, U>();
        if constexpr (U == Use::reading && SelfParsing<Representation<T>>) {
            field.parse = parse_number_into<T>;
        }
    } else if constexpr (Optional<T>) {
        field = field_of<element_t<T>, U>();
        field.optional = true;
    } else if constexpr (Collection<T>) {
        field = {.kind = IsMap<T> ? Kind::map : Kind::list, .children = {field_of<element_t<T>, U>()}};
    } else if constexpr (HanaStruct<T>) {
        field.children = columnar::fields_of<U>(std::type_identity<fields_t<T>>{}, NamedColumns<T>::names);
    } else {
        field.children = columnar::fields_of<U>(std::type_identity<fields_t<T>>{});
    }
    return field;
}

} // namespace mapfold::detail::columnar
