package dev.weir.engine.jdbc;

import dev.weir.engine.access.Access;
import dev.weir.engine.catalyst.jdbc.Results;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.NotRehearsedException;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Transform;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.runtime.jdbc.Link;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.text.Rendered;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** {@code run command as JDBC}: a database's own statements. */
public final class JdbcTransform implements Transform {
  private enum SqlMode {
    DDL,
    QUERY
  }

  private static final Option<SqlMode> MODE =
      Option.choice(
          "sqlMode", "With query, the result is that of driver-statement-query.", SqlMode.class);
  private static final Option<Rendered> FIRST =
      Option.text(
          NativeStatement.DRIVER_PREFIX + 0,
          "A statement to run. Those with higher numbers follow it, on the same connection.");
  private static final Option<Rendered> QUERY =
      Option.text(NativeStatement.DRIVER_PREFIX + "query", "A statement that returns rows.");

  @Override
  public String name() {
    return "JDBC";
  }

  @Override
  public String description() {
    return "Runs statements in a database's own SQL.";
  }

  @Override
  public OptionSet options() {
    return Login.OPTIONS.and(MODE, FIRST, QUERY).handingOn(List::of, NativeStatement.DRIVER_PREFIX);
  }

  @Override
  public Step run(Invocation invocation, Rendered table) {
    Login login = new Login(invocation);
    List<NativeStatement> statements =
        NativeStatement.series(invocation, NativeStatement.DRIVER_PREFIX, QUERY);
    Optional<NativeStatement> query = query(invocation);
    if (statements.isEmpty() && query.isEmpty()) {
      invocation.required(FIRST);
    }
    Step step =
        Step.of(workspace ->
                login
                    .database(workspace)
                    .using(
                        "cannot run the statements",
                        link -> Optional.of(run(statements, query, link, workspace))))
            .rehearsedBy(workspace -> {
              login.rehearseStatements(workspace);
              throw new NotRehearsedException("a dry run sends a database no statements");
            });
    return login.authorizing(step.needing(Access.Kind.RUN_IN_DATABASE, login.name()));
  }

  private static Optional<NativeStatement> query(Invocation invocation) {
    if (invocation.options().find(MODE).orElse(SqlMode.DDL) == SqlMode.QUERY) {
      return Optional.of(new NativeStatement(QUERY.name(), invocation.required(QUERY)));
    }
    if (invocation.options().find(QUERY).isPresent()) {
      throw new ScriptException(invocation.placeOf(QUERY), "this runs only with sqlMode=\"query\"");
    }
    return Optional.empty();
  }

  private static Dataset<Row> run(
      List<NativeStatement> statements,
      Optional<NativeStatement> query,
      Link link,
      Workspace workspace)
      throws SQLException {
    List<Row> counts = new ArrayList<>();
    for (NativeStatement statement : statements) {
      counts.add(RowFactory.create(statement.option(), statement.run(link)));
    }
    Dataset<Row> result =
        query.isPresent()
            ? rowsOf(query.get(), link, workspace)
            : workspace
                .spark()
                .createDataFrame(counts, StructType.fromDDL("statement string, rows int"));
    link.commit();
    return result;
  }

  private static Dataset<Row> rowsOf(NativeStatement query, Link link, Workspace workspace) {
    try (Statement statement = link.statement();
        ResultSet rows = statement.executeQuery(query.sql().text())) {
      return Results.table(workspace.spark(), rows, link.database());
    } catch (SQLException failure) {
      throw query.failed(failure);
    }
  }
}
