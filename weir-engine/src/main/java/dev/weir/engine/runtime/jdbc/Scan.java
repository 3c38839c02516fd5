package dev.weir.engine.runtime.jdbc;

import com.google.common.collect.Iterators;
import java.io.Serializable;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.util.TaskCompletionListener;

/**
 * Some columns of a table or a subquery.
 *
 * @param from as it stands after "from"
 */
public record Scan(Database database, String from, List<Field> fields, int fetchSize)
    implements Serializable {
  public Scan only(List<Field> wanted) {
    return new Scan(database, from, wanted, fetchSize);
  }

  /** Returns the rows that meet each of the conditions. */
  public JavaRDD<InternalRow> of(JavaRDD<Sql> conditions) {
    return conditions.flatMap(this::inTask);
  }

  /** Reads, a few rows at a time, on a connection that lasts until the task ends. */
  private Iterator<InternalRow> inTask(Sql condition) {
    TaskContext task = TaskContext.get();
    Link link = connectForTask();
    try {
      return Iterators.transform(
          rows(link.prepare(query(link, condition)), link),
          row -> {
            task.killTaskIfInterrupted();
            return row;
          });
    } catch (SQLException failure) {
      throw unreadable(failure);
    }
  }

  /** Returns copies of the rows that meet a condition. */
  List<UnsafeRow> fetch(Link link, Sql condition) {
    UnsafeProjection pack =
        UnsafeProjection.create(fields.stream().map(Field::type).toArray(DataType[]::new));
    try (PreparedStatement query = link.prepare(query(link, condition))) {
      link.dialect().repeat(query);
      List<UnsafeRow> all = new ArrayList<>();
      new Cursor(query.executeQuery(), fields, database)
          .forEachRemaining(row -> all.add(pack.apply(row).copy()));
      return all;
    } catch (SQLException failure) {
      throw unreadable(failure);
    }
  }

  Link connectForTask() {
    Link link = database.connect();
    TaskCompletionListener close =
        task -> {
          try {
            link.abandon();
          } catch (SQLException failure) {
            throw unreadable(failure);
          }
        };
    TaskContext.get().addTaskCompletionListener(close);
    return link;
  }

  private Cursor rows(PreparedStatement query, Link link) throws SQLException {
    link.dialect().stream(link, query, fetchSize);
    return new Cursor(query.executeQuery(), fields, database);
  }

  private Sql query(Link link, Sql condition) throws SQLException {
    List<String> columns = new ArrayList<>();
    for (Field field : fields) {
      columns.add(link.dialect().selected(field, link.quote(field.name())));
    }
    return condition.after(
        "select %s from %s where "
            .formatted(columns.isEmpty() ? "1" : String.join(", ", columns), from));
  }

  private DatabaseException unreadable(SQLException failure) {
    return new DatabaseException("cannot read from " + database, failure);
  }
}
