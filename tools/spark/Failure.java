package mapfold;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;

/** A failure with a message for the user, who has no use for a stack trace. */
final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Split split;
    private final String before;
    private final long line;
    private final String after;

    Failure(String message) {
        this(null, "", 0, message);
    }

    /** Unless `line` is 0, it stands between the two texts, and is counted from the start of `split`. */
    Failure(Split split, String before, long line, String after) {
        super(line == 0 ? after : before + after.substring(1), null, false, false);
        this.split = split;
        this.before = before;
        this.line = line;
        this.after = after;
    }

    /** The first `Failure` among the causes of `thrown` tells most. */
    static String explain(Throwable thrown, Configuration hadoop) {
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            if (cause instanceof Failure failure) {
                return failure.withLineInFile(hadoop);
            }
        }
        return thrown.toString().lines().findFirst().orElse("");
    }

    private String withLineInFile(Configuration hadoop) {
        try {
            return line == 0 ? after : before + (split.linesBefore(hadoop) + line) + after;
        } catch (IOException unreadable) {
            return getMessage();
        }
    }
}
