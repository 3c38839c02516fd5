package dev.weir.engine.script;

import com.google.common.base.Splitter;
import dev.weir.engine.access.DeniedException;
import dev.weir.engine.catalyst.SparkFailure;
import dev.weir.engine.catalyst.SqlSession;
import dev.weir.engine.core.UnknownTableException;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.runtime.QueryException;
import dev.weir.engine.runtime.SqlPlace;
import dev.weir.engine.runtime.UserCode;
import dev.weir.engine.runtime.UserCodeException;
import dev.weir.engine.runtime.text.BadDataException;
import dev.weir.lang.errors.Diagnostic;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.errors.Suggestions;
import dev.weir.lang.text.CallSite;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import dev.weir.lang.text.Span;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Turns whatever a statement threw into a message at a place in the script. */
final class Failures {
  private final Function<String, Optional<Rendered>> queries;
  private final Optional<Workspace> workspace;

  private Failures(Function<String, Optional<Rendered>> queries, Optional<Workspace> workspace) {
    this.queries = queries;
    this.workspace = workspace;
  }

  static Failures in(Workspace workspace) {
    return new Failures(workspace::findQuery, Optional.of(workspace));
  }

  static Failures inQuery(Rendered sql) {
    return new Failures(text -> Optional.of(sql), Optional.empty());
  }

  static Failures withoutSession() {
    return new Failures(text -> Optional.empty(), Optional.empty());
  }

  static Optional<String> missingTable(Throwable thrown) {
    if (thrown instanceof UnknownTableException unknown) {
      return Optional.of(unknown.table());
    }
    SparkFailure failure = SparkFailure.of(thrown);
    return failure.condition().equals("TABLE_OR_VIEW_NOT_FOUND")
        ? Optional.of(unquoted(failure, "relationName"))
        : Optional.empty();
  }

  /** Tables are lazy, so a failure may lie in an earlier statement than the one that met it. */
  ScriptException explain(Throwable thrown, Span statement) {
    ScriptException failure = explain(thrown, statement.position());
    return new ScriptException(
        failure.diagnostics().stream()
            .map(
                mistake ->
                    liesIn(statement, mistake.position())
                        ? mistake
                        : neededBy(statement.position(), mistake))
            .toList(),
        thrown);
  }

  private static boolean liesIn(Span statement, Position place) {
    return statement.contains(place)
        || place.callSites().stream().map(CallSite::place).anyMatch(statement::contains);
  }

  private static Diagnostic neededBy(Position statement, Diagnostic mistake) {
    Position place = mistake.position();
    String file = statement.written().source().name();
    boolean sameFile = file.equals(place.written().source().name());
    Diagnostic noted =
        mistake.withNote(
            "needed by the statement on line "
                + statement.line()
                + (sameFile ? "" : " of " + file));
    return statement.callSites().equals(place.callSites())
        ? noted
        : noted.withNotes(Diagnostic.chainTo(statement).stream().map("  "::concat).toList());
  }

  ScriptException explain(Throwable thrown, Position fallback) {
    for (Throwable cause : ExceptionUtils.getThrowableList(thrown)) {
      if (cause instanceof ScriptException explained) {
        return explained;
      }
      if (cause instanceof DeniedException denial) {
        return denial.at(fallback);
      }
      Optional<Diagnostic> own = explainOwn(cause, fallback);
      if (own.isPresent()) {
        return new ScriptException(List.of(own.get()), thrown);
      }
    }
    return new ScriptException(List.of(explainSpark(SparkFailure.of(thrown), fallback)), thrown);
  }

  private Optional<Diagnostic> explainOwn(Throwable cause, Position fallback) {
    Diagnostic mistake = null;
    if (cause instanceof UserCodeException user) {
      Optional<Rendered> source = workspace.flatMap(session -> session.findSource(user.code()));
      Position place =
          source.isPresent() && user.line().isPresent()
              ? source.get().positionOfLine(user.line().getAsInt())
              : fallback;
      mistake = new Diagnostic(place, String.valueOf(user.getMessage()), user.notes());
    } else if (cause instanceof QueryException query) {
      mistake =
          new Diagnostic(
              locate(query.place()).orElse(fallback), String.valueOf(query.getMessage()));
    } else if (cause instanceof BadDataException data) {
      mistake = new Diagnostic(fallback, String.valueOf(data.getMessage())).withNote(data.advice());
    } else if (cause instanceof UnknownTableException table) {
      mistake =
          new Diagnostic(table.position(), unknown("table", table.table(), SqlSession::tableNames));
    } else if (cause instanceof StackOverflowError) {
      mistake =
          new Diagnostic(fallback, "this statement is nested too deeply")
              .withNote("split it, or raise the stack size with WEIR_JAVA_OPTS=-Xss64m");
    } else if (cause instanceof OutOfMemoryError) {
      mistake =
          new Diagnostic(fallback, "out of memory: " + cause.getMessage())
              .withNote("WEIR_JAVA_OPTS sets the heap, as in -Xmx16g");
    }
    return Optional.ofNullable(mistake);
  }

  private Diagnostic explainSpark(SparkFailure failure, Position fallback) {
    Position place = failure.place().flatMap(this::locate).orElse(fallback);
    if (failure.message().contains("must be executed with writeStream.start()")) {
      return new Diagnostic(
              place, "this needs all of a table's rows at once, and the table is a stream")
          .withNote("save the stream with until=\"caughtUp\", and use what was saved");
    }
    if (failure.condition().equals("FAILED_READ_FILE.FILE_NOT_EXIST")) {
      return new Diagnostic(
              place,
              "the file %s has been replaced or removed since it was loaded"
                  .formatted(unquoted(failure, "path").replaceFirst("^file:(//)?", "")))
          .withNote("load its table again");
    }
    return switch (StringUtils.substringBefore(failure.condition(), ".")) {
      case "UNRESOLVED_COLUMN" -> unknownColumn(failure, place);
      case "TABLE_OR_VIEW_NOT_FOUND" ->
          new Diagnostic(
              place, unknown("table", unquoted(failure, "relationName"), SqlSession::tableNames));
      case "UNRESOLVED_ROUTINE" -> unknownFunction(unquoted(failure, "routineName"), place);
      case "WRONG_NUM_ARGS" ->
          new Diagnostic(
              place,
              "wrong number of arguments: "
                  + failure.sentence().replaceAll(" Please, refer to .*", ""));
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
      default -> new Diagnostic(place, unknown("function", name, Failures::callableNames));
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

  private static String unquoted(SparkFailure failure, String parameter) {
    return failure.parameters().getOrDefault(parameter, "").replace("`", "");
  }

  /** Spark counts code points. */
  private Optional<Position> locate(SqlPlace place) {
    String sql = place.sql();
    return queries
        .apply(sql)
        .map(
            query ->
                query.positionOf(
                    sql.offsetByCodePoints(
                        0, Math.min(place.offset(), sql.codePointCount(0, sql.length())))));
  }
}
