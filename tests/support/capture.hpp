#pragma once

#include <support/files.hpp>

namespace support {

/// While it lives, what this process writes to one of its descriptors goes to a file instead.
class Capture {
public:
    explicit Capture(int descriptor) : descriptor_(descriptor) {
        std::fflush(nullptr);
        ::dup2(File::create(folder_ / "text").descriptor(), descriptor_);
    }
    Capture(const Capture&) = delete;
    Capture& operator=(const Capture&) = delete;
    ~Capture() { ::dup2(earlier_.descriptor(), descriptor_); }

    [[nodiscard]] std::string text() const { return read_file(folder_ / "text"); }

private:
    using File = mapfold::detail::File;

    TempFolder folder_;
    int descriptor_;
    File earlier_ = File::duplicate(descriptor_, "a standard stream");
};

} // namespace support
