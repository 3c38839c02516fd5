package dev.weir.engine.script;

import com.google.common.base.Splitter;
import dev.weir.engine.catalyst.SparkFailure;
import dev.weir.engine.catalyst.SqlSession;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.runtime.UserCode;
import dev.weir.lang.errors.Diagnostic;
import dev.weir.lang.errors.Suggestions;
import dev.weir.lang.text.Position;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * Puts Spark's failures into a script's terms. A session, if there is one, has names to suggest.
 */
final class SparkMessages {
  private final Optional<Workspace> workspace;

  SparkMessages(Optional<Workspace> workspace) {
    this.workspace = workspace;
  }

  Diagnostic describe(SparkFailure failure, Position place) {
    if (failure.message().contains("must be executed with writeStream.start()")) {
      return new Diagnostic(
              place, "this needs all of a table's rows at once, and the table is a stream")
          .withNote("save the stream with until=\"caughtUp\", and use what was saved");
    }
    if (failure.condition().equals(SparkFailure.FILE_IS_GONE)) {
      return new Diagnostic(
              place,
              "the file %s has been replaced or removed since it was loaded"
                  .formatted(unquoted(failure, "path").replaceFirst("^file:(//)?", "")))
          .withNote("load its table again");
    }
    return switch (StringUtils.substringBefore(failure.condition(), ".")) {
      case "UNRESOLVED_COLUMN" -> unknownColumn(failure, place);
      case "TABLE_OR_VIEW_NOT_FOUND" -> unknownTable(unquoted(failure, "relationName"), place);
      case "UNRESOLVED_ROUTINE" -> unknownFunction(unquoted(failure, "routineName"), place);
      case "WRONG_NUM_ARGS" ->
          new Diagnostic(
              place,
              "wrong number of arguments: "
                  + failure.sentence().replaceAll(" Please, refer to .*", ""));
      case "COLUMN_ALREADY_EXISTS" ->
          new Diagnostic(
                  place,
                  "two columns have the name '%s'".formatted(unquoted(failure, "columnName")))
              .withNote(
                  "rename one; names that differ only in letter case are one name, unless spark.sql.caseSensitive is set");
      case "PATH_NOT_FOUND" ->
          new Diagnostic(
              place,
              "the path does not exist: " + unquoted(failure, "path").replaceFirst("^file:", ""));
      case "UNABLE_TO_INFER_SCHEMA" ->
          new Diagnostic(place, "there are no files to read at this path")
              .withNote("the option schema=\"...\" makes that an empty table")
              .withNote("a file whose name starts with _ or . does not count");
      case "INTERNAL_ERROR" ->
          new Diagnostic(
              place,
              failure.message().contains("Unexpected table relation")
                  ? "this table's rows cannot be changed in place; select the new rows, and save those"
                  : failure.message());
      case "USER_RAISED_EXCEPTION" -> new Diagnostic(place, failure.sentence());
      case "PARSE_SYNTAX_ERROR" -> syntaxError(failure, place);
      default ->
          new Diagnostic(place, UserCode.asWritten(failure.message()))
              .withNote(
                  failure.message().contains("Invalid time travel spec")
                      ? "for Flink's lookup join, write a plain join, and load the table with refreshInterval"
                      : "");
    };
  }

  Diagnostic unknownTable(String name, Position place) {
    return new Diagnostic(place, unknown("table", name, SqlSession::tableNames));
  }

  private Diagnostic unknownFunction(String name, Position place) {
    Diagnostic bare = new Diagnostic(place, "unknown function '" + name + "'");
    if (name.matches("(?i)parse|crawler_\\w+")) {
      return new Diagnostic(place, "the function '" + name + "' is not supported");
    }
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "tumble", "hop", "session", "tumble_start", "tumble_end", "hop_start", "hop_end" ->
          bare.withNote(
              "a window stands in 'from', as in: from tumble(table t, descriptor(ts), interval '1' minute) group by window_start, window_end");
      case "proctime" ->
          bare.withNote("before an aggregate, now() gives the time of a stream's batch");
      default -> new Diagnostic(place, unknown("function", name, SparkMessages::callableNames));
    };
  }

  /** Spark lists its operators among its functions. */
  private static List<String> callableNames(SqlSession sql) {
    return sql.functions().names().stream()
        .filter(name -> name.chars().anyMatch(Character::isLetter))
        .toList();
  }

  private static Diagnostic syntaxError(SparkFailure failure, Position place) {
    Diagnostic mistake = new Diagnostic(place, StringUtils.uncapitalize(failure.sentence()));
    String rest = place.source().content().substring(place.offset());
    // The bracket is the one that Weir puts round a condition.
    if (failure.sentence().contains("near ')'")
        && StringUtils.startsWithAny(rest, "\"", "'", ";")) {
      return new Diagnostic(place, "syntax error: this expression ends too early");
    }
    return Pattern.compile("(?i)(as\\s+\\S+\\s+)?((select|set|load|save|register)\\s|!\\w)")
            .matcher(rest)
            .lookingAt()
        ? mistake.withNote("is a ';' missing before the next statement?")
        : mistake;
  }

  private static Diagnostic unknownColumn(SparkFailure failure, Position place) {
    String name = unquoted(failure, "objectName");
    List<String> nearby =
        Splitter.on(", ").omitEmptyStrings().splitToList(unquoted(failure, "proposal"));
    // Spark may qualify its proposals although the script did not.
    List<String> comparable =
        name.contains(".")
            ? nearby
            : nearby.stream().map(column -> column.substring(column.lastIndexOf('.') + 1)).toList();
    Diagnostic mistake = new Diagnostic(place, Suggestions.unknown("column", name, comparable));
    return nearby.isEmpty() || mistake.message().endsWith("?")
        ? mistake
        : mistake.withNote("the nearest columns are " + String.join(", ", nearby));
  }

  private String unknown(String kind, String name, Function<SqlSession, List<String>> known) {
    return Suggestions.unknown(
        kind, name, workspace.map(Workspace::sql).map(known).orElse(List.of()));
  }

  static String unquoted(SparkFailure failure, String parameter) {
    return failure.parameters().getOrDefault(parameter, "").replace("`", "");
  }
}
