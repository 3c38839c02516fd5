package dev.weir.engine.delta;

import dev.weir.engine.core.DataSource;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.NotRehearsedException;
import dev.weir.engine.core.Step;
import dev.weir.engine.streams.WatermarkOptions;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.options.Options;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;

/** Loads a Delta table, one or several of its versions, or its additions as a stream. */
public abstract class DeltaSource implements DataSource {
  private static final int MOST_VERSIONS = 1000;

  private static final Option<Integer> VERSION =
      Option.count("versionAsOf", "An earlier version to load.", 0);
  private static final Option<Rendered> TIME =
      Option.text("timestampAsOf", "Loads the version of that time.");
  private static final Option<Rendered> FIRST =
      Option.text(
          "startingVersion",
          "The first of several versions to load together, or where a stream starts.");
  private static final Option<Integer> END =
      Option.count(
          "endingVersion",
          "The first version to leave out. Each row says its own in __delta_version__.",
          0);
  private static final Option<Boolean> CHANGES =
      Option.flag(
          "readChangeFeed",
          "Whether to load Delta's change feed instead, up to and with endingVersion.");
  private static final Option<Boolean> IS_PATH =
      Option.choice(
          "mode", "With path, the path is a folder even if there is a lake.", Map.of("path", true));
  private static final Option<Boolean> STREAM =
      Option.flag("stream", "Whether to read what is added, as a stream.");
  private static final List<String> DELTAS_OWN =
      List.of(
          "startingTimestamp",
          "endingTimestamp",
          "maxFilesPerTrigger",
          "maxBytesPerTrigger",
          "ignoreDeletes",
          "ignoreChanges",
          "skipChangeCommits",
          "failOnDataLoss",
          "excludeRegex");

  private final boolean streamsByDefault;

  /** {@code load delta}. */
  public static final class Table extends DeltaSource {
    public Table() {
      super(false);
    }
  }

  /** {@code load rate}, which is Byzer's name for the stream. */
  public static final class Rate extends DeltaSource {
    public Rate() {
      super(true);
    }
  }

  private DeltaSource(boolean streamsByDefault) {
    this.streamsByDefault = streamsByDefault;
  }

  @Override
  public final String name() {
    return streamsByDefault ? "rate" : "delta";
  }

  @Override
  public final String description() {
    return streamsByDefault
        ? "A Delta table as a stream."
        : "A Delta table: a folder, or database.table in the lake.";
  }

  @Override
  public final OptionSet options() {
    return OptionSet.of(
            VERSION,
            TIME,
            FIRST,
            END,
            CHANGES,
            IS_PATH,
            STREAM,
            WatermarkOptions.COLUMN,
            WatermarkOptions.DELAY)
        .handingOn(() -> DELTAS_OWN);
  }

  @Override
  public final Step load(Invocation invocation) {
    Options given = invocation.options();
    DeltaFolder folder =
        DeltaFolder.of(invocation.path(), invocation.caller(), given.find(IS_PATH).isPresent());
    boolean streams = given.find(STREAM).orElse(streamsByDefault);
    Optional<List<Integer>> versions =
        streams || given.find(CHANGES).orElse(false) ? Optional.empty() : versions(invocation);
    if (streams
        && Stream.of(VERSION, TIME, END).anyMatch(option -> given.find(option).isPresent())) {
      throw new ScriptException(
          invocation.path().position(),
          "a stream follows the table, so it takes only startingVersion or startingTimestamp");
    }
    Step.Action read =
        workspace -> {
          folder.open(workspace);
          String path = folder.qualified(workspace).toString();
          SparkSession spark = workspace.spark();
          return Optional.of(
              streams
                  ? spark.readStream().format("delta").options(given.asText()).load(path)
                  : versions
                      .map(all -> together(spark, path, all))
                      .orElseGet(
                          () -> spark.read().format("delta").options(given.asText()).load(path)));
        };
    Step step =
        Step.of(read)
            .rehearsedBy(workspace -> {
              if (workspace.findRehearsedSave(folder.path()).isEmpty()) {
                return read.run(workspace);
              }
              if (streams || !given.asText().isEmpty()) {
                throw new NotRehearsedException("a dry run makes no versions of a Delta table");
              }
              return workspace.findRehearsedSave(folder.path());
            });
    return WatermarkOptions.mark(folder.reading(step), invocation);
  }

  /** Delta itself would pass over the options of a range, and give the newest version. */
  private static Optional<List<Integer>> versions(Invocation invocation) {
    Options given = invocation.options();
    if (given.asText().containsKey("startingTimestamp")
        || given.asText().containsKey("endingTimestamp")) {
      throw new ScriptException(
          invocation.path().position(),
          "a range of times is for a stream or readChangeFeed; timestampAsOf loads one version");
    }
    if (given.find(FIRST).isEmpty() && given.find(END).isEmpty()) {
      return Optional.empty();
    }
    int first = invocation.required(Option.count(FIRST.name(), FIRST.description(), 0));
    int end = invocation.required(END);
    if (end <= first
        || end - first > MOST_VERSIONS
        || given.find(VERSION).isPresent()
        || given.find(TIME).isPresent()) {
      throw new ScriptException(
          invocation.placeOf(END),
          "a range holds from 1 to %,d versions, ends before endingVersion, and has no versionAsOf or timestampAsOf"
              .formatted(MOST_VERSIONS));
    }
    return Optional.of(IntStream.range(first, end).boxed().toList());
  }

  /** Halving keeps the plan shallow. */
  private static Dataset<Row> together(SparkSession spark, String path, List<Integer> versions) {
    if (versions.size() > 1) {
      int middle = versions.size() / 2;
      return together(spark, path, versions.subList(0, middle))
          .unionByName(together(spark, path, versions.subList(middle, versions.size())), true);
    }
    long version = versions.get(0);
    return spark
        .read()
        .format("delta")
        .option(VERSION.name(), version)
        .load(path)
        .withColumn("__delta_version__", functions.lit(version));
  }

  @Override
  public final boolean storesColumnNames() {
    return true;
  }
}
