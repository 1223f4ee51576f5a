package mapfold;

import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.util.ShutdownHookManager;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.apache.spark.util.Utils;

/**
 * Runs any mapfold job on Spark. The job's program starts it, and sends a request on standard input. It
 * answers with the tasks' reports, and commits the output once the program has accepted them.
 */
public final class Driver {
    /** Exits come to this after Spark has stopped, and before Hadoop closes its file systems. */
    private static final int CLEAN_UP_PRIORITY = FileSystem.SHUTDOWN_HOOK_PRIORITY + 1;

    private final DataInputStream in = new DataInputStream(System.in);
    private final Request request = new Request(Frame.read(in).fields());
    private final File folder = new File(request.answers).getParentFile();
    private final CountDownLatch accepted = new CountDownLatch(1);
    // Kryo cannot carry Java's records, and has nothing to gain on blocks of bytes. Java's streams keep every
    // block alive until they are reset.
    private final SparkConf settings = new SparkConf()
            .set("spark.serializer", "org.apache.spark.serializer.JavaSerializer")
            .setIfMissing("spark.serializer.objectStreamReset", "16");
    private final Configuration hadoop = SparkHadoopUtil.get().newConfiguration(settings);
    private volatile Output output;

    private Driver() throws IOException {
        ShutdownHookManager.get().addShutdownHook(this::cleanUp, CLEAN_UP_PRIORITY);
    }

    public static void main(String[] unused) throws IOException {
        Driver driver = new Driver();
        new Thread(driver::followProgram).start();
        try (OutputStream answers = new BufferedOutputStream(new FileOutputStream(driver.request.answers))) {
            try {
                driver.run(answers);
            } catch (Throwable thrown) {
                new Frame.Writer().text(Failure.explain(thrown, driver.hadoop)).send(answers, Frame.FAILURE);
            }
        } finally {
            System.exit(0);
        }
    }

    private void run(OutputStream answers) throws IOException, InterruptedException {
        List<List<Storage.InputFile>> inputs = new ArrayList<>();
        for (List<Request.Place> places : request.inputs) {
            inputs.add(Storage.list(places, hadoop));
        }
        output = new Output(request, inputs, hadoop);
        // A copy, which has a known name and stays the same if the job is built again meanwhile.
        File program = new File(folder, Child.PROGRAM);
        Files.copy(new File(request.program).toPath(), program.toPath(), StandardCopyOption.COPY_ATTRIBUTES);

        List<Map<String, String>> written;
        try (JavaSparkContext spark = new JavaSparkContext(settings)) {
            spark.addFile(program.toURI().toString());
            Stages stages = new Stages(spark, request, inputs);
            written = stages.run(output.attempts());
            Collection<byte[]> reports = stages.reports().values();
            new Frame.Writer().number(written.size()).number(spark.defaultParallelism())
                    .number(reports.size()).send(answers, Frame.REPORT);
            for (byte[] report : reports) {
                Frame.send(answers, Frame.REPORT, report);
            }
            answers.flush();
        }
        accepted.await();
        output.commit(written);
        new Frame.Writer().send(answers, Frame.END);
    }

    /** However the job's program ends, the driver ends with it. */
    private void followProgram() {
        try {
            while (Frame.read(in) != null) {
                accepted.countDown();
            }
        } catch (IOException gone) {
            // The same as the end of its requests.
        }
        System.exit(1);
    }

    private void cleanUp() {
        try {
            if (output != null) {
                output.cleanUp();
            }
        } catch (IOException failed) {
            System.err.println("spark: cannot remove the hidden folder beside the output: " + failed);
        }
        Utils.deleteRecursively(folder);
    }
}
