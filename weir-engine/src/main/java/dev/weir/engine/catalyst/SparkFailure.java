package dev.weir.engine.catalyst;

import dev.weir.engine.runtime.SqlPlace;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkContext$;
import org.apache.spark.SparkException;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.trees.SQLQueryContext;

/**
 * What an exception from Spark says, without its wrappers.
 *
 * @param condition Spark's name for the kind of error, or empty
 * @param place where in which query, if Spark knows
 */
public record SparkFailure(
    String condition, Map<String, String> parameters, String message, Optional<SqlPlace> place) {
  public static final String FILE_IS_GONE = "FAILED_READ_FILE.FILE_NOT_EXIST";

  private static final Set<String> WRAPPERS =
      Set.of(
          "TASK_WRITE_FAILED",
          "FOREACH_BATCH_USER_FUNCTION_ERROR",
          "STREAM_FAILED",
          "FAILED_READ_FILE.NO_HINT",
          "INTERNAL_ERROR");

  public static SparkFailure of(Throwable thrown) {
    List<Throwable> causes = ExceptionUtils.getThrowableList(thrown);
    for (Throwable cause : causes) {
      if (cause instanceof SparkThrowable spark
          && spark.getCondition() != null
          && !isWrapper(spark.getCondition(), cause)) {
        return new SparkFailure(
            spark.getCondition(), spark.getMessageParameters(), messageOf(cause), placeOf(spark));
      }
    }
    Throwable root = causes.getLast();
    Optional<String> path =
        causes.stream()
            .filter(cause ->
                cause instanceof SparkThrowable spark
                    && "FAILED_READ_FILE.NO_HINT".equals(spark.getCondition()))
            .map(cause -> ((SparkThrowable) cause).getMessageParameters().getOrDefault("path", ""))
            .findFirst();
    // Hadoop opens a Parquet file a second time, and Spark does not know this way to miss it.
    if (path.isPresent() && root instanceof NoSuchFileException) {
      return new SparkFailure(
          FILE_IS_GONE, Map.of("path", path.get()), root.toString(), Optional.empty());
    }
    String file =
        path.filter(name -> !name.isEmpty()).map(name -> "cannot read " + name + ": ").orElse("");
    boolean speaksForItself =
        root.getMessage() != null
            && (root instanceof IOException
                || root instanceof IllegalArgumentException
                || root instanceof SparkThrowable);
    String remedy =
        Stream.of(root.getStackTrace())
                .limit(1)
                .anyMatch(frame -> frame.getClassName().contains(".comet."))
            ? "; this came from native execution, which the setting weir.native=never turns off"
            : "";
    return new SparkFailure(
        "",
        Map.of(),
        file + (speaksForItself ? messageOf(root) : root.toString()) + remedy,
        Optional.empty());
  }

  /** Tells whether the work was stopped from outside, and did not fail of itself. */
  public static boolean isCancellation(Throwable thrown) {
    return ExceptionUtils.indexOfType(thrown, InterruptedException.class) >= 0
        || ExceptionUtils.getThrowableList(thrown).stream()
            .anyMatch(cause ->
                cause instanceof SparkThrowable spark
                    && "SPARK_JOB_CANCELLED".equals(spark.getCondition()))
        || SparkContext$.MODULE$.getActive().isEmpty();
  }

  private static boolean isWrapper(String condition, Throwable thrown) {
    return thrown.getCause() != null
        && (WRAPPERS.contains(condition)
            || (condition.startsWith("_LEGACY") && thrown instanceof SparkException));
  }

  private static String messageOf(Throwable thrown) {
    String full =
        thrown instanceof AnalysisException analysis
            ? analysis.message()
            : String.valueOf(thrown.getMessage());
    return full.replaceAll("(?s)( SQLSTATE: \\w{5}|\\n== (SQL|DataFrame)|\\n\\tat ).*", "").strip();
  }

  private static Optional<SqlPlace> placeOf(SparkThrowable thrown) {
    if (thrown instanceof ParseException parse
        && parse.command().isDefined()
        && parse.line().isDefined()) {
      String sql = parse.command().get();
      int line = (Integer) parse.line().get();
      int lineStart = line == 1 ? 0 : StringUtils.ordinalIndexOf(sql, "\n", line - 1) + 1;
      return Optional.of(
          new SqlPlace(
              sql, sql.codePointCount(0, lineStart) + (Integer) parse.startPosition().get()));
    }
    return Stream.of(thrown.getQueryContext())
        .flatMap(context ->
            context instanceof SQLQueryContext sql && sql.isValid()
                ? Stream.of(
                    new SqlPlace(sql.sqlText().get(), (Integer) sql.originStartIndex().get()))
                : Stream.empty())
        .findFirst();
  }

  /** Returns the message without the condition's name before it. */
  public String sentence() {
    return message.replaceFirst("^\\[[A-Z_.0-9]+] ", "");
  }
}
