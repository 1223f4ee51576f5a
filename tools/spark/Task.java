package mapfold;

import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.CollectionAccumulator;
import org.apache.spark.util.SerializableConfiguration;
import org.apache.spark.util.TaskCompletionListener;

/** One attempt at a task, on an executor. include/mapfold/cluster/task.hpp is the other end. */
final class Task {
    /** A task's figures. Tasks sort by `id` as their records do on one machine. */
    record Report(long id, byte[] bytes) implements Serializable {}

    /**
     * What the tasks of a phase share. They fill the round `target`, or write the output if that is -1, and
     * are numbered from `firstIndex` among all that do so.
     */
    record Stage(Request.Phase phase, int target, Request.Sharing sharing, int firstIndex,
            List<Broadcast<List<byte[]>>> tables, byte[] arguments,
            Broadcast<SerializableConfiguration> hadoop, CollectionAccumulator<Report> reports)
            implements Serializable {}

    private final Stage stage;
    private final int index;
    private final Configuration hadoop;
    private final Child child = new Child();
    private Split split;
    private long blocksSent;

    private Task(Stage stage, int indexInPhase) {
        this.stage = stage;
        index = stage.firstIndex() + indexInPhase;
        hadoop = stage.hadoop().value().value();
    }

    static Task map(Stage stage, int index, Split split) throws IOException, InterruptedException {
        Task task = new Task(stage, index);
        task.split = split;
        task.child.start(out -> {
            try (Split.Reader reader = split.new Reader(task.hadoop)) {
                task.assign(out, reader.start);
                reader.copyTo(out);
            } catch (java.io.FileNotFoundException missing) {
                throw new Failure("a worker cannot read " + split.name() + " (" + missing.getMessage()
                        + "); every worker must see it at that path, or else use hdfs:// or the like");
            }
        });
        return task;
    }

    static Task reduce(Stage stage, int part, Ranges ranges, Iterator<byte[]> blocks)
            throws IOException, InterruptedException {
        Task task = new Task(stage, part);
        task.child.start(out -> {
            task.assign(out, 0);
            sendRound(out, ranges.bounds(part), blocks);
        });
        return task;
    }

    /** The blocks for the next round, as the program sends them. */
    Iterator<Block> blocks() {
        return Stream.generate(this::next).takeWhile(Objects::nonNull)
                .map(frame -> new Block((long) index << 32 | blocksSent++, frame)).iterator();
    }

    /** Writes the files under names of this attempt's own, and returns those by their true names. */
    Map<String, String> write(Path attempts) throws IOException {
        Map<String, FSDataOutputStream> files = new HashMap<>();
        Map<String, String> paths = new HashMap<>();
        TaskContext.get().addTaskCompletionListener((TaskCompletionListener) done ->
                org.apache.hadoop.io.IOUtils.closeStreams(files.values().toArray(new OutputStream[0])));
        for (Frame frame; (frame = next()) != null;) {
            String name = frame.fields().text();
            if (!files.containsKey(name)) {
                String own = TaskContext.get().taskAttemptId() + "-" + files.size();
                files.put(name, Storage.of(attempts, hadoop).create(new Path(attempts, own)));
                paths.put(name, own);
            }
            files.get(name).write(frame.fields().rest());
        }
        for (FSDataOutputStream file : files.values()) {
            if (file.hasCapability("hsync")) {
                file.hsync();
            }
            file.close();
        }
        return paths;
    }

    private void assign(OutputStream out, long start) throws IOException {
        Request.Phase phase = stage.phase();
        Frame.Writer fields = new Frame.Writer().number(phase.maps() ? phase.source() : -1)
                .text(phase.maps() ? split.name() : "").number(start)
                .number(stage.target()).number(stage.sharing().ordinal()).number(index)
                .number(TaskContext.get().cpus()).text(child.folder.getPath())
                .number(phase.tables().size() + (phase.maps() ? 0 : 1));
        phase.tables().forEach(fields::number);
        if (!phase.maps()) {
            fields.number(phase.source());
        }
        fields.writeBytes(stage.arguments());
        fields.send(out, Frame.ASSIGNMENT);
        for (Broadcast<List<byte[]>> table : stage.tables()) {
            sendRound(out, Ranges.NONE.bounds(0), table.value().iterator());
        }
    }

    private static void sendRound(OutputStream out, Frame.Writer bounds, Iterator<byte[]> blocks)
            throws IOException {
        bounds.send(out, Frame.BOUNDS);
        while (blocks.hasNext()) {
            Frame.send(out, Frame.BLOCK, blocks.next());
        }
        Frame.send(out, Frame.END, new byte[0]);
    }

    /** The next frame of data; null once the program has reported and ended. */
    private Frame next() {
        try {
            Frame frame = child.next();
            if (frame.tag() != Frame.REPORT && frame.tag() != Frame.FAILURE) {
                return frame;
            }
            child.ending();
            Frame.Fields fields = frame.fields();
            if (frame.tag() == Frame.FAILURE) {
                throw new Failure(split, fields.text(), fields.number(), fields.text());
            }
            stage.reports().add(new Report((long) stage.phase().number() << 32 | index, fields.rest()));
            return null;
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        } catch (InterruptedException killed) {
            throw new org.apache.spark.TaskKilledException();
        }
    }
}
