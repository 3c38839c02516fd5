package dev.weir.engine.runtime.python;

import dev.weir.engine.runtime.Rows;
import dev.weir.engine.runtime.UserCode;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A Python function or model, bound to the types of one call.
 *
 * @param zone the session's, in which timestamps are given and taken
 */
public record BoundPython(
    UserCode code,
    Broadcast<Workers> workers,
    StructType arguments,
    DataType resultType,
    String zone)
    implements Serializable {

  /** Returns a request without its rows. */
  Message request(Map<String, ?> details) {
    Map<String, Object> header = new HashMap<>(details);
    header.put(
        "resultSchema",
        BatchWriter.schemaOf(Rows.structOf(List.of(resultType)), zone).serializeAsMessage());
    header.put("resultType", resultType.catalogString());
    header.put("zone", zone);
    return Message.of(header);
  }

  Worker.Pending send(Message request) {
    return naming(() -> workers.value().send(request));
  }

  BatchReader receive(Worker.Pending pending) {
    return new BatchReader(naming(pending::await));
  }

  private <T> T naming(Supplier<T> work) {
    try {
      return work.get();
    } catch (PythonException failure) {
      throw failure.in(code);
    }
  }

  /** Calls it on one row. This is the plain path, and serves wherever rows cannot be batched. */
  public @Nullable Object call(InternalRow values) {
    try (BatchWriter batch = new BatchWriter(arguments, zone)) {
      batch.add(values);
      try (BatchReader reply = receive(send(request(Map.of()).carrying(batch.toBytes())))) {
        return reply.copyOf(0, 0, resultType);
      }
    }
  }

  /** Has a model say, by a {@link PythonException}, if it cannot take such arguments. */
  public void check(List<String> columnNames) {
    try (BatchWriter none = new BatchWriter(arguments, zone)) {
      Message request = request(Map.of("columnNames", columnNames)).carrying(none.toBytes());
      workers.value().send(request).await();
    }
  }
}
