package dev.weir.engine.jdbc;

import dev.weir.engine.catalyst.jdbc.ComputedRows;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Tables;
import dev.weir.engine.core.Upserts;
import dev.weir.engine.runtime.jdbc.ColumnFit;
import dev.weir.engine.runtime.jdbc.Field;
import dev.weir.engine.runtime.jdbc.Link;
import dev.weir.engine.runtime.jdbc.TableName;
import dev.weir.engine.runtime.jdbc.Values;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * One {@code save} into a database's table: what it checks beforehand, and how it writes some rows.
 */
final class TableSave {
  /** Rows that have been computed for a table, and wait to be written. */
  record Prepared(Target target, ComputedRows rows, List<ColumnFit> fits) implements Closeable {
    Values values() {
      return rows.as(fits);
    }

    @Override
    public void close() throws IOException {
      rows.close();
    }
  }

  private final Invocation invocation;
  private final Dataset<Row> shape;
  private final TablePath path;
  private final Writing writing;
  private final Optional<Upserts> upserts;
  private final boolean takesChanges;

  /**
   * Checks the columns against the options.
   *
   * @param columns as the sink is given them
   * @param takesChanges whether rows are a changelog, to be applied by key
   */
  TableSave(
      Invocation invocation,
      Dataset<Row> columns,
      Optional<Upserts> upserts,
      boolean takesChanges) {
    this.invocation = invocation;
    this.path = new TablePath(invocation.path());
    this.writing = Writing.of(invocation);
    this.upserts = upserts;
    this.takesChanges = takesChanges;
    for (String name : columns.columns()) {
      Tables.field(columns, name, invocation.path().position());
    }
    this.shape = takesChanges ? Upserts.queryColumns(columns) : columns;
    upserts.ifPresent(key -> key.keysIn(shape));
    upserts.ifPresent(key -> key.orderIn(shape));
  }

  Dataset<Row> shape() {
    return shape;
  }

  Writing writing() {
    return writing;
  }

  boolean takesChanges() {
    return takesChanges;
  }

  String failure() {
    return "cannot save to the table " + path;
  }

  TableName name(Link link) throws SQLException {
    return path.in(link);
  }

  boolean exists(Link link) throws SQLException {
    return link.findFields(name(link).quoted(link)).isPresent();
  }

  Target target(Link link, TableName name) throws SQLException {
    Optional<Target> target = Target.find(link, name, shape, invocation.path().position());
    if (target.isEmpty()) {
      throw path.notFound(link);
    }
    return target.get();
  }

  /** Refuses a table that could not take the rows, before any is computed. */
  Target checkedTarget(Link link, boolean empties, boolean merges) throws SQLException {
    Target target = target(link, name(link));
    target.fits(shape, link.database().zone());
    writing.requireRollback(link, target.name());
    if (empties) {
      Overwrites.requireContained(link, target.name());
    }
    if (merges && upserts.isPresent()) {
      target.requireUnique(link, keys(target), upserts.get().place());
    }
    return target;
  }

  String definition(Link link, TableName name) throws SQLException {
    return NewTable.definition(link, name, shape, keyNames(), invocation);
  }

  private List<String> keyNames() {
    return upserts.map(key -> key.keysIn(shape)).orElse(List.of());
  }

  private List<Field> keys(Target target) {
    return keyNames().stream().map(key -> fieldFor(key, target)).toList();
  }

  private Field fieldFor(String column, Target target) {
    return target.fields().get(shape.schema().fieldIndex(column));
  }

  /** Runs the query to its end, for {@link #fill}. Nothing is written yet. */
  Prepared prepareToFill(Dataset<Row> rows, Target target, ZoneId zone) throws IOException {
    return prepare(upserts.map(key -> key.onePerKey(rows)).orElse(rows), target, zone);
  }

  /** Likewise for {@link #add} or, if the rows are changes, {@link #apply}. */
  Prepared prepareToAdd(Dataset<Row> rows, Target target, ZoneId zone) throws IOException {
    return prepare(
        upserts
            .map(key -> takesChanges ? key.netChanges(rows) : key.leavingRepeatsToStore(rows))
            .orElse(rows),
        target,
        zone);
  }

  private Prepared prepare(Dataset<Row> reduced, Target target, ZoneId zone) throws IOException {
    List<Column> columns = new ArrayList<>(List.of(target.converted(shape)));
    List<ColumnFit> fits = new ArrayList<>(target.fits(shape, zone));
    if (takesChanges) {
      columns.add(Tables.column(Upserts.OP));
      fits.add(ColumnFit.unchanged(reduced.schema().apply(Upserts.OP), zone));
    }
    return new Prepared(
        target, new ComputedRows(reduced.select(columns.toArray(Column[]::new))), fits);
  }

  /** A deletion can be undone everywhere, and readers see the old rows until it is committed. */
  void empty(Link link, Target target) throws SQLException {
    String table = target.name().quoted(link);
    boolean truncates =
        invocation.options().find(JdbcSink.TRUNCATE).orElse(false)
            && (link.dialect().rollsBackDefinitions() || !writing.isTransactional());
    if (!truncates && writing.isTransactional()) {
      link.dialect().lock(link, table);
    }
    link.execute((truncates ? "truncate table " : "delete from ") + table);
  }

  /** Inserts rows, with no regard for the keys that the table has. */
  void fill(Link link, Prepared rows) throws SQLException {
    link.dialect()
        .insert(
            link,
            rows.target.name().quoted(link),
            link.quote(Columns.names(rows.target.fields())),
            rows.values(),
            writing.batchSize());
  }

  /** Writes rows that are no changelog beside those that the table has. */
  void add(Link link, Prepared rows) throws SQLException {
    if (upserts.isEmpty()) {
      fill(link, rows);
      return;
    }
    Optional<Field> order = upserts.get().orderIn(shape).map(name -> fieldFor(name, rows.target));
    new Merge(link, rows.target, keys(rows.target))
        .upsert(rows.values(), order, writing.batchSize());
  }

  void apply(Link link, Prepared changes, boolean insertsOnce) throws SQLException {
    new Merge(link, changes.target, keys(changes.target))
        .apply(changes.values(), insertsOnce, writing.batchSize());
  }
}
