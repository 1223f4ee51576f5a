package mapfold;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** The job, as include/mapfold/cluster/submit.hpp and layout.hpp describe it. */
final class Request {
    /** How a round's keys are shared among its reduce tasks. */
    enum Sharing { WHOLE, BY_PARTITIONER, BY_RANGE }

    /** A name as the user wrote it, and as any machine can find it. */
    record Place(String name, String location) {}

    /**
     * Maps the input number `source`, or reduces that round. `tables` are the rounds that its records are
     * looked up in.
     */
    record Phase(int number, boolean maps, int source, boolean hasLines, long headerLines,
            List<Integer> tables) implements Serializable {}

    record Round(Sharing sharing, List<Phase> phases) {}

    final String answers;
    final String program;
    final byte[] arguments;
    final Place output;
    final boolean overwrite;
    /** 0 if the map tasks write the output. */
    final int parts;
    final long splitSize;
    /** False if the input needs converting, so that a byte 10 may be something else than a line end. */
    final boolean isPlainText;
    final List<List<Place>> inputs = new ArrayList<>();
    /** Each comes after those that it depends on. */
    final List<Round> rounds = new ArrayList<>();
    /** How many phases fill the rounds. */
    final int phases;

    Request(Frame.Fields in) {
        answers = in.text();
        program = in.text();
        arguments = in.bytes();
        output = new Place(in.text(), in.text());
        overwrite = in.flag();
        parts = in.count();
        splitSize = in.number();
        isPlainText = in.flag();
        for (Frame.Fields lists = in.nested(); lists.hasMore();) {
            List<Place> places = new ArrayList<>();
            for (Frame.Fields list = lists.nested(); list.hasMore();) {
                places.add(new Place(list.text(), list.text()));
            }
            inputs.add(places);
        }
        for (Frame.Fields list = in.nested(); list.hasMore();) {
            rounds.add(new Round(Sharing.values()[list.count()], readPhases(list.nested())));
        }
        phases = rounds.stream().mapToInt(round -> round.phases().size()).sum();
    }

    private static List<Phase> readPhases(Frame.Fields in) {
        List<Phase> phases = new ArrayList<>();
        while (in.hasMore()) {
            Phase phase =
                    new Phase(in.count(), in.flag(), in.count(), in.flag(), in.number(), new ArrayList<>());
            for (int left = in.count(); left > 0; --left) {
                phase.tables().add(in.count());
            }
            phases.add(phase);
        }
        return phases;
    }
}
