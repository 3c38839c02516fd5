package dev.weir.engine.runtime.jdbc;

import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** A database refused something, or a value cannot pass between it and Weir unchanged. */
public final class DatabaseException extends IllegalArgumentException {
  /** The standard's states for a connection that is lost, PostgreSQL's for a restart, and H2's. */
  private static final Pattern OUTAGES = Pattern.compile("08(00[01367]|S01)|57P0[123]|90067");

  /** MariaDB gives a killed connection the state of a cancelled statement. */
  private static final int CONNECTION_KILLED = 1927;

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
    return failures().anyMatch(DatabaseException::isOutage);
  }

  /** Tells whether the database undid the transaction in favour of another. */
  public boolean isDeadlock() {
    return failures()
        .anyMatch(failure -> StringUtils.equalsAny(failure.getSQLState(), "40001", "40P01"));
  }

  private Stream<SQLException> failures() {
    return Stream.of(getSuppressed())
        .flatMap(failure -> ExceptionUtils.getThrowableList(failure).stream())
        .filter(SQLException.class::isInstance)
        .map(SQLException.class::cast);
  }

  private static boolean isOutage(SQLException failure) {
    String state = String.valueOf(failure.getSQLState());
    return failure instanceof SQLRecoverableException
        || OUTAGES.matcher(state).matches()
        || (state.equals("70100") && failure.getErrorCode() == CONNECTION_KILLED);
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
