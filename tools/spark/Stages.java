package mapfold;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import mapfold.Request.Phase;
import mapfold.Request.Sharing;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.storage.StorageLevel;
import org.apache.spark.util.CollectionAccumulator;
import org.apache.spark.util.SerializableConfiguration;
import scala.Tuple2;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag$;

/** A job's rounds as Spark's stages: a task for each split or part, and a shuffle for each round. */
final class Stages {
    private interface Drain<T> extends Serializable {
        Iterator<T> from(Task task) throws IOException;
    }

    /** Each part's blocks, in order. */
    private record Shuffled(JavaRDD<byte[]> blocks, Ranges ranges) {}

    private final JavaSparkContext spark;
    private final Request request;
    private final List<List<Storage.InputFile>> inputs;
    private final Broadcast<SerializableConfiguration> hadoop;
    private final CollectionAccumulator<Task.Report> reports;
    private final List<Shuffled> shuffled = new ArrayList<>();
    private final Map<Integer, Broadcast<List<byte[]>>> tables = new HashMap<>();

    Stages(JavaSparkContext spark, Request request, List<List<Storage.InputFile>> inputs) {
        this.spark = spark;
        this.request = request;
        this.inputs = inputs;
        hadoop = spark.broadcast(new SerializableConfiguration(spark.hadoopConfiguration()));
        reports = spark.sc().collectionAccumulator();
    }

    /** Runs the job. Returns what `Task.write` did for the attempt that Spark chose of each last task. */
    List<Map<String, String>> run(Path attempts) throws IOException {
        int last = request.rounds.size() - 1;
        for (Request.Round round : request.rounds.subList(0, request.parts == 0 ? last : last + 1)) {
            shuffled.add(shuffle(round));
        }
        List<Phase> writers = request.parts == 0 ? request.rounds.get(last).phases()
                : List.of(new Phase(request.phases, false, last, false, 0, List.of()));
        JavaRDD<Map<String, String>> written =
                tasks(writers, -1, Sharing.WHOLE, task -> List.of(task.write(attempts)).iterator());
        if (written.getNumPartitions() > 100_000) {
            throw new Failure("-r 0 would write more than 100000 parts; raise --split-size");
        }
        return written.collect();
    }

    /** One for each task, however often it ran. */
    SortedMap<Long, byte[]> reports() {
        SortedMap<Long, byte[]> byTask = new TreeMap<>();
        reports.value().forEach(report -> byTask.put(report.id(), report.bytes()));
        return byTask;
    }

    private Shuffled shuffle(Request.Round round) throws IOException {
        int parts = round.sharing() == Sharing.WHOLE ? 1 : Math.max(request.parts, 1);
        Sharing sharing = parts == 1 ? Sharing.WHOLE : round.sharing();
        JavaRDD<Block> blocks = tasks(round.phases(), shuffled.size(), sharing, Task::blocks);
        // Kept on disk, so that sampling does not make the tasks run twice.
        Ranges ranges = sharing == Sharing.BY_RANGE
                ? Ranges.sample(blocks.persist(StorageLevel.DISK_ONLY()), parts) : Ranges.NONE;
        return new Shuffled(blocks.flatMapToPair(ranges::address)
                .repartitionAndSortWithinPartitions(new Block.ByPart(parts)).values(), ranges);
    }

    /** The tasks of `phases`, which fill the round `target`, or write the output if that is -1. */
    private <T> JavaRDD<T> tasks(List<Phase> phases, int target, Sharing sharing, Drain<T> drain)
            throws IOException {
        JavaRDD<T> all = spark.emptyRDD();
        for (Phase phase : phases) {
            Task.Stage stage = new Task.Stage(phase, target, sharing, all.getNumPartitions(),
                    phase.tables().stream().map(this::table).toList(), request.arguments, hadoop, reports);
            all = all.union(phase.maps() ? mapTasks(stage, drain) : reduceTasks(stage, drain));
        }
        return all;
    }

    private <T> JavaRDD<T> mapTasks(Task.Stage stage, Drain<T> drain) throws IOException {
        Configuration files = spark.hadoopConfiguration();
        List<Tuple2<Split, Seq<String>>> placed = new ArrayList<>();
        for (Storage.InputFile file : inputs.get(stage.phase().source())) {
            for (Split split : Storage.splits(file, stage.phase(), request, files)) {
                placed.add(new Tuple2<>(split, toScala(Storage.hosts(file, split, files))));
            }
        }
        if (placed.isEmpty()) {
            return spark.emptyRDD();
        }
        return spark.sc().makeRDD(toScala(placed), ClassTag$.MODULE$.<Split>apply(Split.class)).toJavaRDD()
                .mapPartitionsWithIndex((i, one) -> drain.from(Task.map(stage, i, one.next())), false);
    }

    private <T> JavaRDD<T> reduceTasks(Task.Stage stage, Drain<T> drain) {
        Shuffled source = shuffled.get(stage.phase().source());
        Ranges ranges = source.ranges();
        return source.blocks().mapPartitionsWithIndex(
                (part, blocks) -> drain.from(Task.reduce(stage, part, ranges, blocks)), false);
    }

    private Broadcast<List<byte[]>> table(int round) {
        return tables.computeIfAbsent(round,
                unused -> spark.broadcast(new ArrayList<>(shuffled.get(round).blocks().collect())));
    }

    private static <T> Seq<T> toScala(List<T> list) {
        return CollectionConverters.asScala(list).toList();
    }
}
