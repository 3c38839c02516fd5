package dev.weir.engine.runtime.jdbc;

import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.weir.engine.runtime.Scala;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.Predicate;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;

/**
 * Joins a stream's rows to a table, by asking the database for the keys that the cache lacks. The
 * keys only narrow the search: the whole condition is tested on each pair.
 *
 * @param streamKeys over a row of the stream
 * @param tableKeys over a row of the scan, each of the same type as its stream key
 * @param condition over a row of the stream followed by one of the scan, as {@code matched} is
 * @param unmatched the output for a row without a match, over that row
 */
public record KeyLookup(
    Scan scan,
    List<Comparand> keyColumns,
    List<Expression> streamKeys,
    List<Expression> tableKeys,
    Expression condition,
    Keeping keeping,
    List<Expression> matched,
    List<Expression> unmatched,
    Broadcast<LookupCache> cache)
    implements Serializable {
  private static final int ROWS_AT_ONCE = 10_000;

  /** Oracle takes no longer list. */
  private static final int KEYS_PER_QUERY = 1000;

  /** Which rows a join gives. */
  public enum Keeping {
    EVERY_MATCH,
    EVERY_MATCH_OR_ROW,
    ROW_WITH_MATCH,
    ROW_WITHOUT_MATCH
  }

  public JavaRDD<InternalRow> over(JavaRDD<InternalRow> stream) {
    return stream.mapPartitionsWithIndex(
        (partition, rows) -> new Task(this, partition).join(rows), false);
  }

  private static final class Task {
    private final KeyLookup lookup;
    private final UnsafeProjection streamKey;
    private final UnsafeProjection tableKey;
    private final BasePredicate condition;
    private final UnsafeProjection matched;
    private final UnsafeProjection unmatched;
    private final Cache<UnsafeRow, List<UnsafeRow>> cache;
    private final Supplier<Link> link;
    private final JoinedRow pair = new JoinedRow();

    Task(KeyLookup lookup, int partition) {
      this.lookup = lookup;
      this.streamKey = projection(lookup.streamKeys, partition);
      this.tableKey = projection(lookup.tableKeys, partition);
      this.matched = projection(lookup.matched, partition);
      this.unmatched = projection(lookup.unmatched, partition);
      this.condition = Predicate.create(lookup.condition);
      condition.initialize(partition);
      this.cache = lookup.cache.value().of(List.of(lookup.scan.fields(), lookup.keyColumns));
      this.link = Suppliers.memoize(lookup.scan::connectForTask);
    }

    private static UnsafeProjection projection(List<Expression> columns, int partition) {
      UnsafeProjection projection = UnsafeProjection.create(Scala.seq(columns));
      projection.initialize(partition);
      return projection;
    }

    Iterator<InternalRow> join(Iterator<InternalRow> rows) {
      return Iterators.concat(
          Iterators.transform(
              Iterators.partition(Iterators.transform(rows, InternalRow::copy), ROWS_AT_ONCE),
              this::joinSome));
    }

    private Iterator<InternalRow> joinSome(List<InternalRow> rows) {
      List<UnsafeRow> keys = rows.stream().map(row -> streamKey.apply(row).copy()).toList();
      Map<UnsafeRow, List<UnsafeRow>> found = find(keys);
      return Iterators.concat(
          Iterators.transform(
              IntStream.range(0, rows.size()).iterator(),
              index -> output(rows.get(index), found.getOrDefault(keys.get(index), List.of()))));
    }

    private Iterator<InternalRow> output(InternalRow row, List<UnsafeRow> candidates) {
      Iterator<UnsafeRow> matches =
          Iterators.filter(candidates.iterator(), match -> condition.eval(pair.apply(row, match)));
      boolean givesRowAlone =
          switch (lookup.keeping) {
            case EVERY_MATCH -> false;
            case ROW_WITH_MATCH -> matches.hasNext();
            case EVERY_MATCH_OR_ROW, ROW_WITHOUT_MATCH -> !matches.hasNext();
          };
      if (givesRowAlone) {
        return Iterators.singletonIterator(unmatched.apply(row));
      }
      return lookup.keeping == Keeping.ROW_WITHOUT_MATCH
          ? Collections.emptyIterator()
          : Iterators.transform(matches, match -> matched.apply(pair.apply(row, match)));
    }

    private Map<UnsafeRow, List<UnsafeRow>> find(List<UnsafeRow> keys) {
      Set<UnsafeRow> wanted = new HashSet<>(keys);
      wanted.removeIf(UnsafeRow::anyNull);
      Map<UnsafeRow, List<UnsafeRow>> found = new HashMap<>(cache.getAllPresent(wanted));
      wanted.removeIf(found::containsKey);
      for (List<UnsafeRow> some : Lists.partition(List.copyOf(wanted), KEYS_PER_QUERY)) {
        Map<UnsafeRow, List<UnsafeRow>> fetched = new HashMap<>();
        some.forEach(key -> fetched.put(key, new ArrayList<>(1)));
        for (UnsafeRow row : lookup.scan.fetch(link.get(), hasAnyOf(some))) {
          List<UnsafeRow> ofKey = fetched.get(tableKey.apply(row));
          if (ofKey != null) {
            ofKey.add(row);
          }
        }
        cache.putAll(fetched);
        found.putAll(fetched);
      }
      return found;
    }

    private Sql hasAnyOf(List<UnsafeRow> keys) {
      return lookup.keyColumns.size() == 1
          ? hasAnyOf(keys, 0)
          : Sql.any(keys.stream().map(this::has).toList());
    }

    private Sql has(UnsafeRow key) {
      return Sql.all(
          IntStream.range(0, key.numFields())
              .mapToObj(column -> hasAnyOf(List.of(key), column))
              .toList());
    }

    private Sql hasAnyOf(List<UnsafeRow> keys, int column) {
      DataType type = lookup.streamKeys.get(column).dataType();
      return lookup
          .keyColumns
          .get(column)
          .isAmong(
              keys.stream().map(key -> key.get(column, type)).toList(), lookup.scan.database());
    }
  }
}
