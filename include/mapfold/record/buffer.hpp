#pragma once

#include <mapfold/record/lanes.hpp>

#include <cstdlib>
#include <new>
#include <utility>

namespace mapfold::detail {

/// Growing bytes that are written in place, with `padding` spare bytes after whatever was asked for.
class Buffer {
public:
    Buffer() = default;
    Buffer(Buffer&& other) noexcept { swap(other); }
    Buffer& operator=(Buffer&& other) noexcept {
        swap(other);
        return *this;
    }
    ~Buffer() { std::free(begin_); }

    /// Where to write up to `size` more bytes; `commit` says where they ended.
    [[gnu::always_inline]] char* room(std::size_t size) {
        if (size >= static_cast<std::size_t>(limit_ - end_)) [[unlikely]] {
            grow(size);
        }
        return end_;
    }
    void commit(char* end) { end_ = end; }

    [[gnu::always_inline]] void append(std::string_view text) { end_ = copy_text(room(text.size()), text); }
    [[gnu::always_inline]] void push_back(char byte) {
        char* const at = room(1);
        *at = byte;
        end_ = at + 1;
    }

    /// Drops the contents, and lends the space as `count` uninitialised `T`s.
    template <class T>
    T* as_array(std::size_t count) {
        clear();
        return static_cast<T*>(static_cast<void*>(room(count * sizeof(T))));
    }

    void truncate(std::size_t size) { end_ = begin_ + size; }
    void clear() { end_ = begin_; }

    [[nodiscard]] char* data() const { return begin_; }
    [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(end_ - begin_); }
    [[nodiscard]] std::size_t capacity() const { return static_cast<std::size_t>(limit_ - begin_); }
    [[nodiscard]] bool empty() const { return end_ == begin_; }
    [[nodiscard]] std::string_view view() const { return {begin_, size()}; }

private:
    void swap(Buffer& other) noexcept {
        std::swap(begin_, other.begin_);
        std::swap(end_, other.end_);
        std::swap(limit_, other.limit_);
    }

    // realloc moves a large buffer's pages instead of copying them.
    [[gnu::noinline]] void grow(std::size_t more) {
        const std::size_t used = size();
        const std::size_t wanted = used + (more > used ? more : used) + 256;
        auto* const grown = static_cast<char*>(std::realloc(begin_, wanted + padding));
        if (grown == nullptr) {
            throw std::bad_alloc();
        }
        begin_ = grown;
        end_ = grown + used;
        limit_ = grown + wanted;
    }

    char* begin_ = nullptr;
    char* end_ = nullptr;
    char* limit_ = nullptr;
};

} // namespace mapfold::detail
