package dev.weir.engine.runtime.jdbc;

import java.sql.BatchUpdateException;
import java.sql.SQLException;

/** A database refused something, or a value cannot pass between it and Weir unchanged. */
public final class DatabaseException extends IllegalArgumentException {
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
