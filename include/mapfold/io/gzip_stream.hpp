// gzip through ISA-L where the build has it, which is about twice as fast, and otherwise through zlib.
#pragma once

#include <mapfold/io/byte_stream.hpp>

#if defined(MAPFOLD_WITH_ISAL)
#include <isa-l/igzip_lib.h>
#elif defined(MAPFOLD_WITH_ZLIB)
#include <zlib.h>
#endif

#if defined(MAPFOLD_WITH_ZLIB) || defined(MAPFOLD_WITH_ISAL)
namespace mapfold::detail {

enum class Inflated : std::uint8_t { part, member, damage };

#ifdef MAPFOLD_WITH_ISAL
struct Inflater : inflate_state {
    Inflater() { restart(); }

    void restart() {
        isal_inflate_init(this);
        crc_flag = ISAL_GZIP_NO_HDR_VER;
        isal_gzip_header_init(&header_);
        in_header_ = true;
    }

    // Left to itself, isal_inflate forgets the start of a header that arrives in two pieces.
    Inflated run() {
        if (in_header_) {
            if (const int result = isal_read_gzip_header(this, &header_); result != ISAL_DECOMP_OK) {
                return result == ISAL_END_INPUT ? Inflated::part : Inflated::damage;
            }
            in_header_ = false;
        }
        if (isal_inflate(this) != ISAL_DECOMP_OK) {
            return Inflated::damage;
        }
        return block_state == ISAL_BLOCK_FINISH ? Inflated::member : Inflated::part;
    }

private:
    isal_gzip_header header_{};
    bool in_header_ = true;
};
#else
struct Inflater : z_stream {
    Inflater() : z_stream{} {
        constexpr int gzip_only = 16;
        if (inflateInit2(this, MAX_WBITS + gzip_only) != Z_OK) {
            throw std::bad_alloc();
        }
    }
    Inflater(const Inflater&) = delete;
    Inflater& operator=(const Inflater&) = delete;
    ~Inflater() { inflateEnd(this); }

    void restart() { inflateReset(this); }

    Inflated run() {
        switch (inflate(this, Z_NO_FLUSH)) {
        case Z_OK:
        case Z_BUF_ERROR: return Inflated::part;
        case Z_STREAM_END: return Inflated::member;
        case Z_MEM_ERROR: throw std::bad_alloc();
        default: return Inflated::damage;
        }
    }
};
#endif

/// Every member of a gzip file, in turn.
class GzipStream final : public DecodingStream {
public:
    using DecodingStream::DecodingStream;

private:
    Step decode(Head head, char* to, std::size_t size) override {
        const std::string_view input = head.bytes;
        if (!in_member_ && (input.empty() || input[0] == 0)) {
            // Block devices pad a file with zeros, which gzip passes over too.
            return {std::min(input.find_first_not_of('\0'), input.size()), 0};
        }
        inflater_.next_in = reinterpret_cast<unsigned char*>(const_cast<char*>(input.data()));
        inflater_.avail_in = static_cast<unsigned>(input.size());
        inflater_.next_out = reinterpret_cast<unsigned char*>(to);
        inflater_.avail_out = static_cast<unsigned>(size);
        const Inflated result = inflater_.run();
        const Step step{input.size() - inflater_.avail_in, size - inflater_.avail_out};
        in_member_ = result != Inflated::member;
        if (result == Inflated::damage) {
            fail("the gzip data is damaged");
        } else if (!in_member_) {
            inflater_.restart();
            // An end that took no step of its own must not pass for the end of the file.
            return step.taken + step.written == 0 ? decode(head, to, size) : step;
        } else if (head.is_all && step.taken + step.written == 0) {
            fail("the gzip data is cut off");
        }
        return step;
    }

    Inflater inflater_;
    bool in_member_ = false;
};

} // namespace mapfold::detail
#endif
