// Finding Spark, compiling the driver for it, and running its programs.
#pragma once

#include <mapfold/io/folder.hpp>

#include <sys/wait.h>
#if __has_include(<link.h>)
#include <link.h>
#endif

namespace mapfold::detail {

struct DriverFile {
    std::string_view name;
    std::string_view text;
};

/// The files of tools/spark. The program carries them, so it can be moved, and always fits its driver.
inline constexpr DriverFile driver_files[]{
#include <mapfold/cluster/driver_files.inc>
};

inline std::string environment(const char* name) {
    const char* const value = std::getenv(name);
    return value != nullptr ? value : "";
}

/// The first file called `name` in the folders of PATH; empty if there is none.
inline std::string find_on_path(std::string_view name) {
    const std::string folders = environment("PATH") + ':';
    for (std::size_t at = 0, end = 0; (end = folders.find(':', at)) != std::string::npos; at = end + 1) {
        std::string path = path_in(end == at ? "." : std::string_view(folders).substr(at, end - at), name);
        if (::access(path.c_str(), X_OK) == 0) {
            return path;
        }
    }
    return {};
}

/// The shared libraries that this program has loaded from outside the system's folders, as it may Arrow. The
/// workers are unlikely to have them.
inline std::vector<std::string> own_libraries() {
    std::vector<std::string> paths;
#if __has_include(<link.h>)
    const auto add = [](dl_phdr_info* library, std::size_t /*size*/, void* list) {
        const std::string_view path = library->dlpi_name;
        if (path.find('/') != path.npos && !path.starts_with("/lib") && !path.starts_with("/usr/lib")) {
            static_cast<std::vector<std::string>*>(list)->emplace_back(path);
        }
        return 0;
    };
    ::dl_iterate_phdr(add, &paths);
#endif
    return paths;
}

/// As `execv` and `getopt` take them. They point into `arguments`.
inline std::vector<char*> as_argv(const std::vector<std::string>& arguments) {
    std::vector<char*> argv(arguments.size() + 1);
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        argv[i] = const_cast<char*>(arguments[i].c_str());
    }
    return argv;
}

/// A program started without a shell. It is waited for when this is destroyed.
class Child {
public:
    /// `output` gets both of its output streams.
    Child(const std::vector<std::string>& arguments, int input, int output) {
        const std::vector<char*> argv = as_argv(arguments);
        if ((id_ = ::fork()) < 0) {
            fail_to("start", arguments[0]);
        }
        if (id_ == 0) {
            ::dup2(input, STDIN_FILENO);
            ::dup2(output, STDOUT_FILENO);
            ::dup2(output, STDERR_FILENO);
            ::execv(argv[0], argv.data());
            ::_exit(127);
        }
    }
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child() { succeeded(); }

    /// Waits for its end.
    bool succeeded() {
        while (id_ > 0 && ::waitpid(id_, &status_, 0) < 0 && errno == EINTR) {
        }
        id_ = 0;
        return status_ == 0;
    }

private:
    pid_t id_ = 0;
    int status_ = 0;
};

/// An installed Spark, and a private folder for one run on it.
class Spark {
public:
    Spark() {
        const std::string home = environment("SPARK_HOME");
        bin_ = home.empty() ? parent_of(real_path(find_on_path("spark-submit"))) : path_in(home, "bin");
        if (::access(program("spark-submit").c_str(), X_OK) != 0 || bin_ == ".") {
            throw_as<Error>({"cannot find Spark", home.empty() ? "" : " in ", printable_path(home),
                             ": set SPARK_HOME to its folder, or put spark-submit on the PATH"});
        }
        const std::string tmp = environment("TMPDIR");
        folder_ = path_in(tmp.empty() ? "/tmp" : tmp, "mapfold-XXXXXX");
        if (::mkdtemp(folder_.data()) == nullptr) {
            fail_to("create", folder_);
        }
    }
    Spark(const Spark&) = delete;
    Spark& operator=(const Spark&) = delete;
    ~Spark() { remove_tree(folder_); }

    [[nodiscard]] std::string program(std::string_view name) const { return path_in(bin_, name); }
    [[nodiscard]] std::string file(std::string_view name) const { return path_in(folder_, name); }

    /// Writes out the driver's files, and returns the path of their jar, which is kept for the next run.
    [[nodiscard]] std::string driver_jar() const {
        std::vector<std::string> compile{program("spark-class")};
        add_words(compile,
                  {"com.sun.tools.javac.Main", "-proc:none", "-nowarn", "-source", "17", "-target", "17",
                   "-d", file("classes")});
        std::string everything = real_path(bin_);
        for (const auto& [name, text] : driver_files) {
            File::create(file(name)).write(text);
            everything += text;
            if (name.ends_with(".java")) {
                add_words(compile, {file(name)});
            }
        }
        if (std::string given = environment("MAPFOLD_SPARK_JAR"); !given.empty()) {
            return given;
        }
        const std::string kept = concat(
            {cache_folder(), "/driver-", std::to_string(std::hash<std::string>{}(everything)), ".jar"});
        if (!exists(kept)) {
            run_tool(compile);
            // Under a name of its own until it is whole, since another job may be doing the same.
            const std::string fresh = concat({kept, ".", name_of(folder_)});
            compile.erase(compile.begin() + 1, compile.end());
            add_words(compile, {"sun.tools.jar.Main", "cf", fresh, "-C", file("classes"), "."});
            run_tool(compile);
            if (std::rename(fresh.c_str(), kept.c_str()) != 0) {
                fail_to("create", kept);
            }
        }
        return kept;
    }

    static void add_words(std::vector<std::string>& command, std::initializer_list<std::string_view> words) {
        for (const std::string_view word : words) {
            command.emplace_back(word);
        }
    }

private:
    /// The run's own folder stands in where the user has no cache that can be written.
    [[nodiscard]] std::string cache_folder() const {
        const std::string given = environment("XDG_CACHE_HOME");
        const std::string cache = given.empty() ? path_in(environment("HOME"), ".cache") : given;
        const std::string ours = path_in(cache, "mapfold");
        ::mkdir(cache.c_str(), 0700);
        ::mkdir(ours.c_str(), 0700);
        return ::access(ours.c_str(), W_OK) == 0 ? ours : folder_;
    }

    /// spark-class runs the JDK's tools on the Java and the jars that Spark itself uses.
    void run_tool(const std::vector<std::string>& command) const {
        const File log = File::open(file("log"), O_RDWR | O_CREAT | O_TRUNC);
        if (!Child(command, File::open("/dev/null").descriptor(), log.descriptor()).succeeded()) {
            char said[2048];
            throw_as<Error>(
                {"cannot compile the Spark driver. That needs Spark 4 and a JDK, 17 or later: set "
                 "JAVA_HOME to one, or MAPFOLD_SPARK_JAR to a driver compiled elsewhere. "
                 "spark-class said:\n",
                 {said, log.read_at(said, sizeof said, 0)}});
        }
    }

    std::string bin_;
    std::string folder_;
};

} // namespace mapfold::detail
