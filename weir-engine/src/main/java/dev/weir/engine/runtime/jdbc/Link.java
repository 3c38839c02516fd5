package dev.weir.engine.runtime.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** An open connection. Closing it undoes whatever was begun and not committed. */
public final class Link implements AutoCloseable {
  private final Connection connection;
  private final Database database;
  private final Dialect dialect;

  private Link(Connection connection, Database database) {
    this.connection = connection;
    this.database = database;
    this.dialect = database.dialect();
  }

  static Link over(Connection connection, Database database) throws SQLException {
    Link link = new Link(connection, database);
    try {
      database.dialect().setUp(link);
      if (!database.address().firstStatement().isEmpty()) {
        link.execute(database.address().firstStatement());
      }
      return link;
    } catch (SQLException failure) {
      link.close();
      throw failure;
    }
  }

  public Connection connection() {
    return connection;
  }

  public Database database() {
    return database;
  }

  public Dialect dialect() {
    return dialect;
  }

  /** Returns a statement for text that has no bound values, in which a {@code ?} is only text. */
  public Statement statement() throws SQLException {
    return limited(connection.createStatement());
  }

  public PreparedStatement prepare(Sql sql) throws SQLException {
    PreparedStatement statement = limited(connection.prepareStatement(sql.text()));
    for (int index = 0; index < sql.values().size(); index++) {
      dialect().bind(statement, index + 1, sql.values().get(index));
    }
    return statement;
  }

  private <T extends Statement> T limited(T statement) throws SQLException {
    if (database.address().timeoutSeconds() > 0) {
      statement.setQueryTimeout(database.address().timeoutSeconds());
    }
    return statement;
  }

  /** Returns the number of rows that it changed. */
  public int execute(String sql) throws SQLException {
    try (Statement statement = statement()) {
      return statement.execute(sql) ? 0 : statement.getUpdateCount();
    }
  }

  public int execute(Sql sql) throws SQLException {
    try (PreparedStatement statement = prepare(sql)) {
      return statement.executeUpdate();
    }
  }

  /** Returns a query's first row, as text. */
  public Optional<List<String>> firstRow(Sql query) throws SQLException {
    try (PreparedStatement statement = prepare(query)) {
      statement.setMaxRows(1);
      try (ResultSet rows = statement.executeQuery()) {
        if (!rows.next()) {
          return Optional.empty();
        }
        List<String> row = new ArrayList<>();
        while (row.size() < rows.getMetaData().getColumnCount()) {
          row.add(String.valueOf(rows.getString(row.size() + 1)));
        }
        return Optional.of(row);
      }
    }
  }

  /** Returns the columns of a table or a subquery, or empty if a table does not exist. */
  public Optional<List<Field>> findFields(String from) throws SQLException {
    try {
      return Optional.of(fields(from));
    } catch (SQLException failure) {
      if (dialect().saysNoSuchTable(failure)) {
        return Optional.empty();
      }
      throw failure;
    }
  }

  public List<Field> fields(String from) throws SQLException {
    try (PreparedStatement statement = prepare(Sql.of("select * from " + from + " where 1 = 0"));
        ResultSet none = statement.executeQuery()) {
      return Field.allOf(none.getMetaData(), dialect());
    }
  }

  public String quote(String identifier) throws SQLException {
    String mark = connection.getMetaData().getIdentifierQuoteString().strip();
    return mark + identifier.replace(mark, mark + mark) + mark;
  }

  public List<String> quote(List<String> identifiers) throws SQLException {
    List<String> quoted = new ArrayList<>();
    for (String identifier : identifiers) {
      quoted.add(quote(identifier));
    }
    return quoted;
  }

  public void begin() throws SQLException {
    connection.setAutoCommit(false);
  }

  /** Ends the transaction, if one was begun. */
  public void commit() throws SQLException {
    if (!connection.getAutoCommit()) {
      connection.commit();
      connection.setAutoCommit(true);
    }
    dialect().makeDurable(this);
  }

  /** Drops the connection in mid-result, which MySQL's drivers would otherwise read to its end. */
  void abandon() throws SQLException {
    try (connection) {
      if (dialect() instanceof MySql) {
        connection.abort(Runnable::run);
      } else {
        close();
      }
    }
  }

  /** JDBC leaves open what closing does to a transaction, and Oracle commits it. */
  @Override
  public void close() throws SQLException {
    try (connection) {
      if (!connection.isClosed() && !connection.getAutoCommit()) {
        connection.rollback();
      }
    }
  }
}
