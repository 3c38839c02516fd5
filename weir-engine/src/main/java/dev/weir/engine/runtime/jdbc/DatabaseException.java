package dev.weir.engine.runtime.jdbc;

import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** A database refused something, or a value cannot pass between it and Weir unchanged. */
public final class DatabaseException extends IllegalArgumentException {
  /** The standard's states for a connection that is lost, PostgreSQL's for a restart, and H2's. */
  private static final Pattern OUTAGES = Pattern.compile("08(00[01367]|S01)|57P0[123]|90067");

  public DatabaseException(String reason) {
    super(reason);
  }

  /**
   * Says what failed in the database's own words. The failure is attached as suppressed, since a
   * cause's message would be shown in the place of this one.
   */
  public DatabaseException(String what, SQLException failure) {
    super(what + ": " + wordsOf(failure));
    addSuppressed(failure);
  }

  /** Tells whether the server went away, or is starting or stopping. */
  public boolean isOutage() {
    return Stream.of(getSuppressed())
        .flatMap(failure -> ExceptionUtils.getThrowableList(failure).stream())
        .anyMatch(cause ->
            cause instanceof SQLRecoverableException
                || (cause instanceof SQLException failure
                    && OUTAGES.matcher(String.valueOf(failure.getSQLState())).matches()));
  }

  /** Drivers add the statement, bound values and a number for the connection. */
  private static String wordsOf(SQLException failure) {
    SQLException first =
        failure instanceof BatchUpdateException && failure.getNextException() != null
            ? failure.getNextException()
            : failure;
    return String.valueOf(first.getMessage())
        .replaceAll("^ERROR: |^\\(conn=\\d+\\) |(?s:; SQL statement:.*)|\\n\\s*Position: \\d+", "")
        .replaceAll("\\s*\\n\\s*", "; ");
  }
}
