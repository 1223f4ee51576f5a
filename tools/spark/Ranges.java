package mapfold;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/**
 * The keys at which each part but the first starts. A sorted block goes to every part that it overlaps, and
 * the task there drops what is out of its bounds; so nothing here needs to look inside a block.
 */
record Ranges(List<byte[]> points) implements Serializable {
    /** For blocks that name their part. */
    static final Ranges NONE = new Ranges(List.of());

    private static final int SAMPLES_PER_PART = 100;

    /** Parts of about equal bytes. It runs a Spark job over `blocks`. */
    static Ranges sample(JavaRDD<Block> blocks, int parts) {
        int perTask = SAMPLES_PER_PART * parts / Math.max(blocks.getNumPartitions(), 1) + 1;
        List<Tuple2<byte[], Double>> samples = new ArrayList<>(
                blocks.mapPartitionsWithIndex((task, own) -> sampleOf(task, own, perTask), false).collect());
        samples.sort((a, b) -> Arrays.compareUnsigned(a._1(), b._1()));
        double total = samples.stream().mapToDouble(Tuple2::_2).sum();
        List<byte[]> points = new ArrayList<>();
        double before = 0;
        for (Tuple2<byte[], Double> sample : samples) {
            while (points.size() + 1 < parts && before >= total * (points.size() + 1) / parts) {
                points.add(sample._1());
            }
            before += sample._2();
        }
        return new Ranges(points);
    }

    /** Keys from `count` evenly spaced places in a task's blocks, with the bytes that each stands for. */
    private static Iterator<Tuple2<byte[], Double>> sampleOf(int task, Iterator<Block> blocks, int count) {
        List<Tuple2<byte[], Integer>> all = new ArrayList<>();
        blocks.forEachRemaining(block -> {
            if (block.first != null) {
                all.add(new Tuple2<>(block.first, block.bytes.length));
            }
        });
        double step = all.stream().mapToDouble(Tuple2::_2).sum() / count;
        double untilNext = step * new SplittableRandom(task).nextDouble();
        List<Tuple2<byte[], Double>> chosen = new ArrayList<>();
        for (Tuple2<byte[], Integer> block : all) {
            for (untilNext -= block._2(); untilNext < 0; untilNext += step) {
                chosen.add(new Tuple2<>(block._1(), step));
            }
        }
        return chosen.iterator();
    }

    Iterator<Tuple2<Block.Key, byte[]>> address(Block block) {
        IntStream parts = block.first == null ? IntStream.of(block.part)
                : IntStream.rangeClosed(partOf(block.first), partOf(block.last));
        return parts.mapToObj(part -> new Tuple2<>(new Block.Key(part, block.order), block.bytes)).iterator();
    }

    /** A part's lowest key, the key that it ends before, and whether there is such a key. */
    Frame.Writer bounds(int part) {
        boolean hasLow = part > 0 && part <= points.size();
        boolean hasHigh = part < points.size();
        return new Frame.Writer().bytes(hasLow ? points.get(part - 1) : new byte[0])
                .bytes(hasHigh ? points.get(part) : new byte[0]).flag(hasHigh);
    }

    private int partOf(byte[] key) {
        int low = 0;
        for (int high = points.size(); low < high;) {
            int middle = (low + high) >>> 1;
            if (Arrays.compareUnsigned(points.get(middle), key) <= 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
