package dev.weir.engine.runtime.python;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.runtime.Rows;
import dev.weir.engine.runtime.aggregate.Accumulator;
import dev.weir.engine.runtime.aggregate.StateRow;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Puts off each group's rows until a state or a result is needed, or many have gathered. Then one
 * request brings every waiting group up to date.
 */
final class PythonAccumulator implements Accumulator {
  /** What a row of a request does, as numbered in aggregate.py. */
  private static final byte BEGIN = 0;

  private static final byte ADD = 1;
  private static final byte MERGE = 2;

  private static final long MOST_WAITING_BYTES = 4 << 20;
  private static final int BYTES_AROUND_A_ROW = 64;
  private static final int MOST_EVALUATED = 8192;

  /** A stream keeps it beyond any one accumulator, so it holds all that it still has to do. */
  private static final class Group {
    /** Null until Python has initialized it. */
    byte @Nullable [] buffer;

    /** Rows to add and buffers to merge, in order. */
    List<Object> waiting = new ArrayList<>();

    boolean evaluated;
    @Nullable Object result;

    int bufferBytes() {
      return buffer == null ? 0 : buffer.length;
    }
  }

  /** Another group's buffer. */
  private static final class Merged {
    final byte @Nullable [] buffer;

    Merged(byte @Nullable [] buffer) {
      this.buffer = buffer;
    }
  }

  private final BoundPython function;
  private final UnsafeProjection arguments;
  private final StructType requestColumns;

  /** The groups that have changed since they were last stored or evaluated. */
  private final Set<Group> changed = new LinkedHashSet<>();

  private long waitingBytes;
  private long waitingBufferBytes;

  PythonAccumulator(BoundPython function, int firstArgument) {
    List<DataType> types = Rows.typesOf(function.arguments());
    this.function = function;
    this.arguments = Rows.projection(types, firstArgument);
    this.requestColumns =
        Rows.structOf(
            Stream.concat(Stream.of(DataTypes.ByteType, DataTypes.BinaryType), types.stream())
                .toList());
  }

  private static Group groupOf(StateRow state) {
    return (Group) requireNonNull(state.object(0));
  }

  @Override
  public void create(StateRow state) {
    state.setObject(0, new Group());
  }

  @Override
  public void restore(StateRow state, InternalRow stored) {
    create(state);
    groupOf(state).buffer = bufferIn(stored);
  }

  private static byte @Nullable [] bufferIn(InternalRow stored) {
    return stored.isNullAt(0) ? null : stored.getBinary(0);
  }

  @Override
  public void add(StateRow state, InternalRow input) {
    UnsafeRow row = arguments.apply(input).copy();
    putOff(groupOf(state), row, row.getSizeInBytes());
  }

  @Override
  public void merge(StateRow state, InternalRow stored) {
    byte[] other = bufferIn(stored);
    putOff(groupOf(state), new Merged(other), other == null ? 0 : other.length);
  }

  private void putOff(Group group, Object step, int bytes) {
    if (group.waiting.isEmpty()) {
      changed.add(group);
      group.evaluated = false;
      waitingBufferBytes += group.bufferBytes();
    }
    group.waiting.add(step);
    waitingBytes += bytes + BYTES_AROUND_A_ROW;
    // Large buffers travel less often, or one that collects its rows would cost quadratic time.
    if (waitingBytes > Math.max(MOST_WAITING_BYTES, waitingBufferBytes)) {
      catchUp(group, false);
    }
  }

  @Override
  public InternalRow store(StateRow state) {
    Group group = groupOf(state);
    if (!group.waiting.isEmpty()) {
      catchUp(group, false);
    }
    changed.remove(group);
    return new GenericInternalRow(new Object[] {group.buffer});
  }

  @Override
  public @Nullable Object result(StateRow state) {
    Group group = groupOf(state);
    if (!group.evaluated) {
      catchUp(group, true);
    }
    return group.result;
  }

  /** The group that is needed now goes first: only there is a failure of evaluate an error. */
  private void catchUp(Group needed, boolean evaluate) {
    Stream<Group> others = changed.stream().filter(other -> other != needed);
    List<Group> groups =
        Stream.concat(
                Stream.of(needed),
                evaluate
                    ? others.limit(MOST_EVALUATED)
                    : others.filter(other -> !other.waiting.isEmpty()))
            .toList();
    Message request = function.request(Map.of("evaluate", evaluate)).carrying(pack(groups));
    try (BatchReader reply = function.receive(function.send(request))) {
      for (int index = 0; index < groups.size(); index++) {
        Group group = groups.get(index);
        group.waiting = new ArrayList<>();
        group.buffer = reply.row(index).getBinary(0);
        group.evaluated = reply.row(index).getBoolean(1);
        group.result = reply.copyOf(index, 2, function.resultType());
      }
    }
    if (evaluate) {
      groups.forEach(changed::remove);
    }
    waitingBytes = 0;
    waitingBufferBytes = 0;
  }

  private byte[] pack(List<Group> groups) {
    InternalRow noArguments = new GenericInternalRow(function.arguments().length());
    InternalRow adding = step(ADD, null);
    JoinedRow joined = new JoinedRow();
    try (BatchWriter batch = new BatchWriter(requestColumns, function.zone())) {
      for (Group group : groups) {
        batch.add(joined.apply(step(BEGIN, group.buffer), noArguments));
        for (Object waiting : group.waiting) {
          batch.add(
              waiting instanceof Merged other
                  ? joined.apply(step(MERGE, other.buffer), noArguments)
                  : joined.apply(adding, (InternalRow) waiting));
        }
      }
      return batch.toBytes();
    }
  }

  private static InternalRow step(byte kind, byte @Nullable [] buffer) {
    return new GenericInternalRow(new Object[] {kind, buffer});
  }
}
