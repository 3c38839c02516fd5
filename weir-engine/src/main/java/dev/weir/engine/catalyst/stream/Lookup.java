package dev.weir.engine.catalyst.stream;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;

import com.google.common.collect.Streams;
import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.runtime.Scala;
import dev.weir.engine.runtime.stream.Expiry;
import dev.weir.engine.runtime.stream.LookupOperator;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CreateStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/**
 * Plans the join of a changing result to a table. The table may have changed when a row is taken
 * back, so the join is made an outer one, which loses no retraction, and a {@link LookupOperator}
 * follows it.
 */
final class Lookup {
  private Lookup() {}

  /** Tells whether each row of the join is a row of the stream, with the table's columns added. */
  static boolean keepsStreamsRows(Join join) {
    return join.joinType() instanceof InnerLike
        || join.joinType()
            .equals(join.left().isStreaming() ? LeftOuter$.MODULE$ : RightOuter$.MODULE$);
  }

  static Flow of(Join join, Flow changes, LogicalPlan table, StreamPlan stream) {
    List<Attribute> keys =
        Stream.concat(changes.visible().stream(), changes.lastWindow().stream()).toList();
    List<Attribute> read =
        list(table.output()).stream()
            .filter(column -> Lineage.isRead(stream.root(), column, join))
            .toList();
    Alias match = Expressions.alias(CreateStruct.apply(Scala.<Expression>seq(read)), "match");
    LogicalPlan withMatch =
        new Project(
            seq(Stream.concat(list(table.output()).stream(), Stream.of(match)).toList()), table);
    LogicalPlan joined =
        new Join(changes.plan(), withMatch, LeftOuter$.MODULE$, join.condition(), JoinHint.NONE());

    List<DataType> keyTypes = keys.stream().map(Attribute::dataType).toList();
    StructType matchType = ((StructType) match.dataType()).asNullable();
    Stateful stateful =
        stream.addLookup(
            new LookupOperator(keyTypes, matchType, Expiry.after(stream.settings().stateTtl())),
            StateText.typed(keys)
                + StateText.typed(read)
                + Scala.optional(join.condition()).map(StateText::of).orElse(""));
    List<Expression> columns =
        Stream.of(keys, changes.changes(), List.of(joined.output().last()))
            .<Expression>flatMap(List::stream)
            .toList();
    StreamState state =
        StreamState.of(
            stateful,
            columns,
            joined,
            Stream.concat(keyTypes.stream(), Stream.of(matchType)).toList());

    Attribute matched = state.output().apply(keys.size());
    List<NamedExpression> restored = new ArrayList<>();
    keys.forEach(
        key -> restored.add(Expressions.inPlaceOf(key, state.output().apply(restored.size()))));
    restored.addAll(Expressions.fieldsInPlaceOf(read, matched));
    restored.addAll(Lineage.nullsForOthers(table, read));
    restored.addAll(state.changes());
    LogicalPlan kept =
        new Project(
            seq(restored),
            join.joinType() instanceof InnerLike
                ? new Filter(new IsNotNull(matched), state)
                : state);
    List<Attribute> output =
        Streams.concat(
                list(join.output()).stream(),
                state.changes().stream(),
                changes.lastWindow().stream())
            .toList();
    return new Flow(
        new Project(seq(output), kept),
        state.changes(),
        true,
        changes.deletes(),
        changes.watermarks(),
        changes.lastWindow());
  }
}
