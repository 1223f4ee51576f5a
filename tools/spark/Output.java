package mapfold;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The output folder. It is put together in a hidden folder beside it, and appears by one rename. */
final class Output {
    private static final String SUCCESS = "_SUCCESS";

    private final Request request;
    private final FileSystem system;
    private final Path target;
    private final Path staging;

    /** Refuses at once what `commit` would. */
    Output(Request request, List<List<Storage.InputFile>> inputs, Configuration hadoop) throws IOException {
        this.request = request;
        Path given = Storage.path(request.output.location());
        system = Storage.of(given, hadoop);
        target = resolved(system.makeQualified(given));
        checkReplaceable();
        for (List<Storage.InputFile> files : inputs) {
            for (Storage.InputFile file : files) {
                if (resolved(file.status().getPath()).toString().startsWith(target + "/")) {
                    throw refusal("holds an input, so --overwrite will not replace it: " + file.name());
                }
            }
        }
        staging = new Path(target.getParent(), ".mapfold-" + UUID.randomUUID());
        if (!system.mkdirs(attempts())) {
            throw refusal("cannot be created");
        }
    }

    /** Where tasks write. */
    Path attempts() {
        return new Path(staging, "attempts");
    }

    /** `written` has, for each task, its files' names in `attempts` by their names in the output. */
    synchronized void commit(List<Map<String, String>> written) throws IOException {
        Path result = new Path(staging, "result");
        for (Map<String, String> files : written) {
            for (Map.Entry<String, String> file : files.entrySet()) {
                Path from = new Path(attempts(), file.getValue());
                Path to = new Path(result, new Path(null, null, "./" + file.getKey()));
                if (!system.exists(from)) {
                    throw refusal("is not on a file system that the workers share; use hdfs:// or the like");
                }
                system.mkdirs(to.getParent());
                rename(from, to);
            }
        }
        system.create(new Path(result, SUCCESS)).close();
        // Something may have been put there while the job ran.
        checkReplaceable();
        Path old = new Path(staging, "old");
        if (system.exists(target)) {
            rename(target, old);
        }
        try {
            rename(result, target);
        } finally {
            if (system.exists(old) && !system.exists(target)) {
                rename(old, target);
            }
        }
    }

    synchronized void cleanUp() throws IOException {
        system.delete(staging, true);
    }

    private void checkReplaceable() throws IOException {
        if (!system.exists(target)) {
            return;
        }
        if (!system.getFileStatus(target).isDirectory()) {
            throw refusal("exists and is not a folder");
        }
        if (!request.overwrite) {
            throw refusal("already exists; remove it, or pass --overwrite");
        }
        requireOwnFiles(target, true);
    }

    /** A route's folder has no _SUCCESS of its own, which tells it from another job's result. */
    private void requireOwnFiles(Path folder, boolean isTop) throws IOException {
        for (FileStatus file : system.listStatus(folder)) {
            String name = file.getPath().getName();
            boolean isOwn = name.matches("part-[rm]-\\d{5,}(\\.gz|\\.zst)?")
                    || (isTop && name.equals(SUCCESS));
            if (isTop && file.isDirectory() && system.exists(new Path(folder, SUCCESS))) {
                requireOwnFiles(file.getPath(), false);
            } else if (!file.isFile() || !isOwn) {
                throw refusal("holds something that is not this kind of output, so --overwrite will"
                        + " not replace it: " + name);
            }
        }
    }

    private void rename(Path from, Path to) throws IOException {
        if (!system.rename(from, to)) {
            throw new Failure("cannot rename " + from + " to " + to);
        }
    }

    /** Without links, if it is local. */
    private static Path resolved(Path path) throws IOException {
        return path.toUri().getScheme().equals("file")
                ? Storage.path(new java.io.File(path.toUri().getPath()).getCanonicalPath()) : path;
    }

    private Failure refusal(String reason) {
        return new Failure("the output " + request.output.name() + " " + reason);
    }
}
