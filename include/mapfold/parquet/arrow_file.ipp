// Opening a file through Arrow.
#pragma once

#include <mapfold/parquet/physical.ipp>
#include <mapfold/record/error.hpp>
#include <mapfold/sources/reader.hpp>

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>

namespace mapfold::detail::columnar {

/// One thread's view of an input, as Arrow reads it.
class ArrowFile final : public arrow::io::RandomAccessFile {
public:
    explicit ArrowFile(const InputFile& file) : file_(&file) {}

    arrow::Result<std::int64_t> GetSize() override { return static_cast<std::int64_t>(file_->size()); }
    [[nodiscard]] arrow::Result<std::int64_t> Tell() const override { return position_; }
    [[nodiscard]] bool closed() const override { return false; }
    arrow::Status Close() override { return arrow::Status::OK(); }

    arrow::Status Seek(std::int64_t position) override {
        position_ = position;
        return position < 0 || position > *GetSize()
            ? arrow::Status::IOError("an offset lies outside the file")
            : arrow::Status::OK();
    }

    arrow::Result<std::int64_t> Read(std::int64_t wanted, void* out) override {
        const std::int64_t count = std::min(wanted, *GetSize() - position_);
        file_->read(static_cast<std::uint64_t>(position_),
                    {static_cast<char*>(out), static_cast<std::size_t>(count)});
        position_ += count;
        return count;
    }

    arrow::Result<std::shared_ptr<arrow::Buffer>> Read(std::int64_t wanted) override {
        std::string bytes(static_cast<std::size_t>(std::min(wanted, *GetSize() - position_)), '\0');
        ARROW_RETURN_NOT_OK(Read(std::ssize(bytes), bytes.data()));
        return arrow::Buffer::FromString(std::move(bytes));
    }

private:
    const InputFile* file_;
    std::int64_t position_ = 0;
};

/// Runs `work`, and makes an `Error` of Arrow's exceptions, with `prefix` before the message.
inline auto reporting_damage(std::string_view prefix, const auto& work) {
    try {
        return work();
    } catch (const parquet::ParquetException& cause) {
        throw_as<Error>({prefix, "the Parquet file cannot be read: ", printable(cause.what())});
    }
}

/// Arrow's own message cannot tell a file that is cut off from one of another format.
inline void check_magic(const InputFile& file) {
    constexpr std::string_view magic = "PAR1";
    std::string first(magic.size(), '\0');
    std::string last = first;
    if (file.size() >= magic.size()) {
        file.read(0, first);
        file.read(file.size() - magic.size(), last);
    }
    if (first != magic || last != magic) {
        throw_as<Error>({file.name(), ": ",
                         file.size() == 0     ? "is empty, and so not a Parquet file"
                             : last == "PARE" ? "is an encrypted Parquet file; decrypt it first"
                             : first == magic ? "is cut off: it lacks the footer that ends a Parquet file"
                                              : "is not a Parquet file"});
    }
}

} // namespace mapfold::detail::columnar
