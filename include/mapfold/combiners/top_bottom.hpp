#pragma once

#include <mapfold/combiners/built_in.hpp>
#include <mapfold/combiners/min_max.hpp>

#include <algorithm>
#include <vector>

namespace mapfold {
namespace detail {

template <End Toward, std::size_t N, class V>
struct Leaders {
    using Item = owned_t<V>;
    static constexpr bool answers_for_none = true;

    std::vector<Item> heap; // the weakest first, so that most values are turned away by one comparison

    constexpr void add(const V& value) {
        if (make_room_for(value)) {
            push(own(value));
        }
    }

    constexpr void absorb(Leaders&& other) {
        if (other.heap.size() > heap.size()) {
            heap.swap(other.heap);
        }
        for (; !other.heap.empty(); other.heap.pop_back()) {
            if (Item item = std::move(other.heap.back()); make_room_for(item)) {
                push(std::move(item));
            }
        }
    }

    constexpr std::vector<Item> result() {
        std::sort_heap(heap.begin(), heap.end(), is_stronger);
        return std::move(heap);
    }

private:
    static constexpr auto is_stronger = [](const Item& a, const Item& b) { return outranks<Toward>(a, b); };

    constexpr bool make_room_for(const auto& value) {
        if (heap.size() < N) {
            return true;
        }
        if (N == 0 || !outranks<Toward>(value, std::as_const(heap).front())) {
            return false;
        }
        std::pop_heap(heap.begin(), heap.end(), is_stronger);
        heap.pop_back();
        return true;
    }

    constexpr void push(Item item) {
        heap.push_back(std::move(item));
        std::push_heap(heap.begin(), heap.end(), is_stronger);
    }
};

template <End Toward, std::size_t N>
struct LeadersRule {
    static constexpr std::string_view name = Toward == End::high ? "Top" : "Bottom";
    static constexpr std::string_view needs = "Top and Bottom need values that are Data";
    template <Data V>
    using State = Leaders<Toward, N, V>;
};

} // namespace detail

/// The `N` largest values in the order of keys, repeats included, as a `std::vector` with the largest first.
template <std::size_t N>
inline constexpr detail::BuiltIn<detail::LeadersRule<detail::End::high, N>> Top{};

/// The `N` smallest values, repeats included, as a `std::vector` with the smallest first.
template <std::size_t N>
inline constexpr detail::BuiltIn<detail::LeadersRule<detail::End::low, N>> Bottom{};

} // namespace mapfold
