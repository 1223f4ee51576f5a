// A job's values as the rows that wait to become a row group. A value is a byte that says whether it is
// there, and then a number as it is stored, a group's fields, or a count and so many bytes or elements.
#pragma once

#include <mapfold/parquet/types.hpp>
#include <mapfold/record/buffer.hpp>

namespace mapfold::detail::columnar {

/// The engine's limit on a record keeps every count within this.
using Count = std::uint32_t;

template <class T>
[[gnu::always_inline]] inline void put_present(Buffer& row, T x) {
    char* const at = row.room(1 + sizeof x);
    *at = 1;
    store(at + 1, x);
    row.commit(at + 1 + sizeof x);
}

/// Appends a value of `field_of<T>()`.
template <class T>
[[gnu::always_inline]] inline void put_value(Buffer& row, const T& x) {
    if constexpr (IsNumber<T>) {
        put_present<typename NumberLeaf<T>::Stored>(row, NumberLeaf<T>::to(x));
    } else if constexpr (Text<T> || IsBytes<T>) {
        put_present(row, static_cast<Count>(x.size()));
        row.append({reinterpret_cast<const char*>(x.data()), x.size()});
    } else if constexpr (IsSpelled<T>) {
        if constexpr (Variant<T>) {
            if (visit_active(x, []<class Active>(const Active&) { return std::is_empty_v<Active>; })) {
                return row.push_back(0);
            }
        }
        std::string text;
        write_text(text, x);
        put_value(row, text);
    } else if constexpr (Represented<T>) {
        put_value(row, Representation<T>::to(x));
    } else if constexpr (Optional<T>) {
        x ? put_value(row, *x) : row.push_back(0);
    } else if constexpr (Collection<T>) {
        put_present(row, static_cast<Count>(std::distance(x.begin(), x.end())));
        for (const typename T::value_type& item : x) {
            put_value(row, item);
        }
    } else {
        row.push_back(1);
        for_each_field(x, [&](const auto& one) { put_value(row, one); });
    }
}

} // namespace mapfold::detail::columnar
