import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;

/**
 * WordCount INPUT OUTPUT SCRATCH: counts words on Hadoop's local runner, with a combiner and three reducers.
 * Prints how many records the combiner saw.
 */
public class WordCount {
    public static class Words extends Mapper<LongWritable, Text, Text, LongWritable> {
        private static final Pattern WORD = Pattern.compile("\\S+");
        private static final LongWritable ONE = new LongWritable(1);

        @Override
        protected void map(LongWritable offset, Text line, Context context)
                throws IOException, InterruptedException {
            for (Matcher word = WORD.matcher(line.toString()); word.find();) {
                context.write(new Text(word.group()), ONE);
            }
        }
    }

    public static void main(String[] arguments) throws Exception {
        Configuration settings = new Configuration();
        settings.set("hadoop.tmp.dir", arguments[2]);
        settings.set("mapreduce.jobtracker.staging.root.dir", arguments[2] + "/staging");
        settings.setInt("mapreduce.client.completion.pollinterval", 50);

        Job job = Job.getInstance(settings);
        job.setMapperClass(Words.class);
        job.setCombinerClass(LongSumReducer.class);
        job.setReducerClass(LongSumReducer.class);
        job.setNumReduceTasks(3);
        job.setOutputKeyClass(Text.class);
        job.setOutputValueClass(LongWritable.class);
        FileInputFormat.addInputPath(job, new Path(arguments[0]));
        FileOutputFormat.setOutputPath(job, new Path(arguments[1]));

        boolean succeeded = job.waitForCompletion(false);
        System.out.println(job.getCounters().findCounter(TaskCounter.COMBINE_INPUT_RECORDS).getValue());
        System.exit(succeeded ? 0 : 1);
    }
}
