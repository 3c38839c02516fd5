package dev.weir.engine.runtime.text;

import dev.weir.engine.runtime.SharedHadoop;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;

/** The files of one load, which are surveyed on the driver or, in ranges, by a job. */
final class ListedFiles implements TextReader.Inputs {
  private static final long SMALLEST_RANGE_BYTES = 4 << 20;

  /** Inputs smaller than this are surveyed on the driver, sooner than a job could start. */
  private static final long SURVEYED_LOCALLY_BYTES = 1 << 20;

  private final SparkSession spark;
  private final List<FileStatus> files;
  private final Configuration settings;
  private final Predicate<Path> readsRanges;

  ListedFiles(
      SparkSession spark,
      List<FileStatus> files,
      Configuration settings,
      Predicate<Path> readsRanges) {
    this.spark = spark;
    this.files = files.stream().sorted(Comparator.comparing(FileStatus::getPath)).toList();
    this.settings = settings;
    this.readsRanges = readsRanges;
  }

  @Override
  public List<TextInput> whole() {
    return files.stream().map(file -> TextInput.onDriver(file.getPath(), settings)).toList();
  }

  @Override
  public <T extends TextReader.Findings<T>> T survey(TextReader.Survey<T> survey) {
    long bytes = files.stream().mapToLong(FileStatus::getLen).sum();
    boolean isOneRange =
        files.size() == 1
            && bytes <= SMALLEST_RANGE_BYTES
            && readsRanges.test(files.get(0).getPath());
    if (bytes < SURVEYED_LOCALLY_BYTES || isOneRange) {
      return surveyInTurn(whole(), survey);
    }
    int cores = spark.sparkContext().defaultParallelism();
    List<TextInput> ranges = rangesOf(Math.max(SMALLEST_RANGE_BYTES, bytes / cores / 2 + 1));
    return surveyInParallel(spark, ranges, Math.min(ranges.size(), cores * 4), survey);
  }

  private List<TextInput> rangesOf(long step) {
    SharedHadoop hadoop = SharedHadoop.of(spark.sparkContext(), settings);
    List<TextInput> ranges = new ArrayList<>();
    for (FileStatus file : files) {
      boolean split = readsRanges.test(file.getPath());
      for (long start = 0; start == 0 || (split && start < file.getLen()); start += step) {
        long end = split && start + step < file.getLen() ? start + step : Long.MAX_VALUE;
        ranges.add(TextInput.ofFile(file.getPath(), hadoop, start, end));
      }
    }
    return ranges;
  }

  private static <T extends TextReader.Findings<T>> T surveyInTurn(
      List<TextInput> inputs, TextReader.Survey<T> survey) {
    return inputs.stream().map(survey::of).reduce(TextReader.Findings::merge).orElseThrow();
  }

  /** The findings are merged in the files' order, so that a message names the first example. */
  private static <T extends TextReader.Findings<T>> T surveyInParallel(
      SparkSession spark, List<TextInput> ranges, int tasks, TextReader.Survey<T> survey) {
    return JavaSparkContext.fromSparkContext(spark.sparkContext())
        .parallelize(ranges, tasks)
        .glom()
        .map(share -> surveyInTurn(share, survey))
        .collect()
        .stream()
        .reduce(TextReader.Findings::merge)
        .orElseThrow();
  }
}
