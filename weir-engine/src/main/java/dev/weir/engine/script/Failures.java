package dev.weir.engine.script;

import dev.weir.engine.access.DeniedException;
import dev.weir.engine.catalyst.SparkFailure;
import dev.weir.engine.core.UnknownTableException;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.runtime.QueryException;
import dev.weir.engine.runtime.SqlPlace;
import dev.weir.engine.runtime.UserCodeException;
import dev.weir.engine.runtime.text.BadDataException;
import dev.weir.lang.errors.Diagnostic;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.CallSite;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import dev.weir.lang.text.Span;
import java.io.InvalidClassException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.package$;

/** Turns whatever a statement threw into a message at a place in the script. */
final class Failures {
  private final Function<String, Optional<Rendered>> queries;
  private final Optional<Workspace> workspace;
  private final SparkMessages messages;

  private Failures(Function<String, Optional<Rendered>> queries, Optional<Workspace> workspace) {
    this.queries = queries;
    this.workspace = workspace;
    this.messages = new SparkMessages(workspace);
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
        ? Optional.of(SparkMessages.unquoted(failure, "relationName"))
        : Optional.empty();
  }

  /** Tables are lazy, so a failure may lie in an earlier statement than the one that met it. */
  ScriptException explain(Throwable thrown, Span statement) {
    ScriptException failure = explain(thrown, statement.position());
    return new ScriptException(
        failure.diagnostics().stream()
            .map(mistake ->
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
    SparkFailure failure = SparkFailure.of(thrown);
    Position place = failure.place().flatMap(this::locate).orElse(fallback);
    return new ScriptException(List.of(messages.describe(failure, place)), thrown);
  }

  private Optional<Diagnostic> explainOwn(Throwable cause, Position fallback) {
    return Optional.ofNullable(
        switch (cause) {
          case UserCodeException user -> {
            Optional<Rendered> source =
                workspace.flatMap(session -> session.findSource(user.code()));
            Position place =
                source.isPresent() && user.line().isPresent()
                    ? source.get().positionOfLine(user.line().getAsInt())
                    : fallback;
            yield new Diagnostic(place, String.valueOf(user.getMessage()), user.notes());
          }
          case QueryException query ->
              new Diagnostic(
                  locate(query.place()).orElse(fallback), String.valueOf(query.getMessage()));
          case BadDataException data ->
              new Diagnostic(fallback, String.valueOf(data.getMessage())).withNote(data.advice());
          case UnknownTableException table ->
              messages.unknownTable(table.table(), table.position());
          case InvalidClassException other
              when String.valueOf(other.classname).startsWith("org.apache.spark.") ->
              new Diagnostic(
                      fallback,
                      "the cluster has another Spark than Weir's "
                          + package$.MODULE$.SPARK_VERSION())
                  .withNote(
                      "use that version there, or start the script with the cluster's spark-submit");
          case UnsupportedClassVersionError newer ->
              new Diagnostic(fallback, String.valueOf(newer.getMessage()))
                  .withNote(
                      "a cluster's workers need Java 21, and a --jar for them must be compiled for it");
          case StackOverflowError unused ->
              new Diagnostic(fallback, "this statement is nested too deeply")
                  .withNote("split it, or raise the stack size with WEIR_JAVA_OPTS=-Xss64m");
          case OutOfMemoryError full ->
              new Diagnostic(fallback, "out of memory: " + full.getMessage())
                  .withNote("WEIR_JAVA_OPTS sets the heap, as in -Xmx16g");
          default -> null;
        });
  }

  /** Spark counts code points. */
  private Optional<Position> locate(SqlPlace place) {
    String sql = place.sql();
    return queries
        .apply(sql)
        .map(query ->
            query.positionOf(
                sql.offsetByCodePoints(
                    0, Math.min(place.offset(), sql.codePointCount(0, sql.length())))));
  }
}
