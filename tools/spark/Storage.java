package mapfold;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;

/** From names to files and splits, on any of Hadoop's file systems. */
final class Storage {
    record InputFile(String name, FileStatus status) {}

    private Storage() {}

    /** A location with no scheme is a local path, whatever Hadoop's default file system is. */
    static Path path(String location) {
        return location.startsWith("/") ? new Path("file", null, location) : new Path(location);
    }

    /** Local files are used without Hadoop's checksum files beside them. */
    static FileSystem of(Path path, Configuration hadoop) throws IOException {
        FileSystem system = path.getFileSystem(hadoop);
        return system instanceof LocalFileSystem local ? local.getRaw() : system;
    }

    /** In the order given; a folder's and a glob's by name, less those that start with _ or a dot. */
    static List<InputFile> list(List<Request.Place> places, Configuration hadoop) throws IOException {
        List<InputFile> files = new ArrayList<>();
        for (Request.Place place : places) {
            Path path = path(place.location());
            FileSystem system = of(path, hadoop);
            if (system.exists(path)) {
                add(place.name(), system.getFileStatus(path), system, files);
                continue;
            }
            FileStatus[] matches = system.globStatus(path, match -> !isHidden(match) || isHidden(path));
            if (matches == null || matches.length == 0) {
                throw new Failure("no file matches " + place.name());
            }
            for (FileStatus match : byName(matches)) {
                add(match.getPath().toString(), match, system, files);
            }
        }
        return files;
    }

    /** One for each file that cannot be cut at line ends. A header stays whole in the first. */
    static List<Split> splits(InputFile file, Request.Phase phase, Request request, Configuration hadoop)
            throws IOException {
        long size = file.status().getLen();
        Split whole = new Split(file.name(), file.status().getPath(), size, 0, size);
        if (size <= request.splitSize || !phase.hasLines() || !request.isPlainText) {
            return List.of(whole);
        }
        long headerEnd = 0;
        try (Split.Reader reader = whole.new Reader(hadoop)) {
            if (reader.isCompressed()) {
                return List.of(whole);
            }
            for (long line = 0; line < phase.headerLines() && headerEnd < size; ++line) {
                headerEnd = reader.lineStart(headerEnd + 1);
            }
        }
        List<Split> splits = new ArrayList<>();
        for (long from = 0, to; from < size; from = to) {
            to = Math.min(Math.max(from + request.splitSize, headerEnd), size);
            splits.add(new Split(file.name(), whole.path(), size, from, to));
        }
        return splits;
    }

    /** The machines that hold the start of a split. */
    static List<String> hosts(InputFile file, Split split, Configuration hadoop) throws IOException {
        BlockLocation[] blocks =
                of(split.path(), hadoop).getFileBlockLocations(file.status(), split.from(), 1);
        return blocks.length == 0 ? List.of()
                : Arrays.stream(blocks[0].getHosts()).filter(host -> !host.equals("localhost")).toList();
    }

    private static void add(String name, FileStatus status, FileSystem system, List<InputFile> files)
            throws IOException {
        if (!status.isDirectory()) {
            files.add(new InputFile(name, status));
            return;
        }
        for (FileStatus child : byName(system.listStatus(status.getPath(), path -> !isHidden(path)))) {
            add(name.replaceAll("/+$", "") + "/" + child.getPath().getName(), child, system, files);
        }
    }

    private static boolean isHidden(Path path) {
        return path.getName().startsWith("_") || path.getName().startsWith(".");
    }

    private static FileStatus[] byName(FileStatus[] files) {
        Arrays.sort(files, Comparator.comparing(
                file -> file.getPath().toString().getBytes(StandardCharsets.UTF_8), Arrays::compareUnsigned));
        return files;
    }
}
