package mapfold;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;

/** The lines of a file that start from the byte `from` up to the byte `to`. */
record Split(String name, Path path, long size, long from, long to) implements Serializable {
    /** An open split. */
    final class Reader implements AutoCloseable {
        final long start;
        private final FSDataInputStream in;

        Reader(Configuration hadoop) throws IOException {
            in = Storage.of(path, hadoop).open(path);
            try {
                start = lineStart(from);
            } catch (IOException failed) {
                in.close();
                throw failed;
            }
        }

        /** Where the first line starts that does not start before `offset`. Lines end at LF, CRLF or CR. */
        long lineStart(long offset) throws IOException {
            if (offset == 0 || offset >= size) {
                return Math.min(offset, size);
            }
            in.seek(offset - 1);
            InputStream bytes = new BufferedInputStream(in);
            int last = bytes.read();
            for (; last != '\n' && last != '\r' && offset < size; ++offset) {
                last = bytes.read();
            }
            return last == '\r' && offset < size && bytes.read() == '\n' ? offset + 1 : offset;
        }

        /** Whether the file starts as gzip or zstd does. */
        boolean isCompressed() throws IOException {
            in.seek(0);
            String head = java.util.HexFormat.of().formatHex(in.readNBytes(4));
            return head.matches("1f8b.*|28b52ffd|..2a4d18");
        }

        void copyTo(OutputStream out) throws IOException {
            copy(start, lineStart(to), out);
        }

        private void copy(long begin, long end, OutputStream out) throws IOException {
            byte[] buffer = new byte[1 << 16];
            for (long at = begin, count; at < end; at += count) {
                if (at == begin) {
                    in.seek(begin);
                }
                count = in.read(buffer, 0, (int) Math.min(buffer.length, end - at));
                if (count < 0) {
                    throw new Failure(name + ": the file shrank while it was being read");
                }
                out.write(buffer, 0, (int) count);
            }
        }

        @Override
        public void close() throws IOException {
            in.close();
        }
    }

    /** This reads the file up to the split, so it is only for the message of a failed job. */
    long linesBefore(Configuration hadoop) throws IOException {
        var counter = new OutputStream() {
            long lines;
            int previous;

            @Override
            public void write(int next) {
                lines += next == '\r' || (next == '\n' && previous != '\r') ? 1 : 0;
                previous = next;
            }
        };
        try (Reader reader = new Reader(hadoop)) {
            reader.copy(0, reader.start, counter);
        }
        return counter.lines;
    }
}
