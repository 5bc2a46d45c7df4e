import java.nio.file.Files;
import java.nio.file.Paths;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.partition.TotalOrderPartitioner;

/** Prints Hadoop's partition for each line of a file. Arguments: int, long or text; the parts; a _partition.lst; the file. */
public class PartitionOf {
  public static void main(String[] args) throws Exception {
    int parts = Integer.parseInt(args[1]);
    Job job = Job.getInstance();
    job.setMapOutputKeyClass(keyOf(args[0], "0").getClass());
    job.setNumReduceTasks(parts);
    TotalOrderPartitioner.setPartitionFile(job.getConfiguration(), new Path(args[2]));
    var partitioner = new TotalOrderPartitioner<WritableComparable<?>, NullWritable>();
    partitioner.setConf(job.getConfiguration());
    for (String line : Files.readAllLines(Paths.get(args[3]))) {
      System.out.println(partitioner.getPartition(keyOf(args[0], line), NullWritable.get(), parts));
    }
  }

  private static WritableComparable<?> keyOf(String type, String text) {
    return switch (type) {
      case "int" -> new IntWritable(Integer.parseInt(text));
      case "long" -> new LongWritable(Long.parseLong(text));
      default -> new Text(text);
    };
  }
}
