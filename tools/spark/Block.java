package mapfold;

import java.io.Serializable;
import org.apache.spark.Partitioner;

/** Records that only the job's program can read. */
final class Block implements Serializable {
    private static final long serialVersionUID = 1;

    /** Where a block goes, and its place there: by its task, and then as it was sent. */
    static final class Key implements Comparable<Key>, Serializable {
        private static final long serialVersionUID = 1;

        final int part;
        final long order;

        Key(int part, long order) {
            this.part = part;
            this.order = order;
        }

        @Override
        public int compareTo(Key other) {
            return Long.compare(order, other.order);
        }
    }

    static final class ByPart extends Partitioner {
        private static final long serialVersionUID = 1;

        private final int parts;

        ByPart(int parts) {
            this.parts = parts;
        }

        @Override
        public int numPartitions() {
            return parts;
        }

        @Override
        public int getPartition(Object key) {
            return ((Key) key).part;
        }
    }

    final long order;
    /** Its first and last keys if it is sorted, and its parts are yet to be found; otherwise null. */
    final byte[] first;
    final byte[] last;
    final int part;
    final byte[] bytes;

    Block(long order, Frame frame) {
        boolean isRanged = frame.tag() == Frame.RANGED_BLOCK;
        this.order = order;
        first = isRanged ? frame.fields().bytes() : null;
        last = isRanged ? frame.fields().bytes() : null;
        part = isRanged ? 0 : frame.fields().count();
        bytes = frame.fields().rest();
    }
}
