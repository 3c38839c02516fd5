package dev.weir.server.http;

import com.google.common.base.Utf8;
import dev.weir.lang.results.Column;
import dev.weir.lang.results.ResultSink;
import dev.weir.server.access.Refusal;
import dev.weir.server.config.Limits;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.StringJoiner;

/** Collects a result as Byzer's clients read it: in one piece, and without null fields. */
final class ByzerResult implements ResultSink {
  private final Limits limits;
  private final long wanted;
  private final boolean withSchema;
  private final StringJoiner rows = new StringJoiner(",", "[", "]");
  private Optional<String> schema = Optional.empty();
  private long count;
  private long bytes;
  private boolean isCut;

  ByzerResult(long wanted, boolean withSchema, Limits limits) {
    this.limits = limits;
    this.wanted = wanted;
    this.withSchema = withSchema;
  }

  /** One more shows whether there are any. */
  @Override
  public OptionalInt mostRows() {
    return OptionalInt.of((int) Math.min(wanted, limits.resultRows()) + 1);
  }

  @Override
  public boolean keepsNulls() {
    return false;
  }

  @Override
  public boolean followsStreams() {
    return false;
  }

  @Override
  public void schema(String json) {
    schema = Optional.of(json);
  }

  @Override
  public void start(List<Column> columns) {}

  @Override
  public void row(String json) {
    if (count == wanted) {
      isCut = true;
      return;
    }
    bytes += Utf8.encodedLength(json) + 1;
    if (++count > limits.resultRows() || bytes > limits.resultBytes()) {
      throw Refusal.tooLarge(
          "the result is larger than the limit of %,d rows or %d MB; lower outputSize, or read it with weir run --server"
              .formatted(limits.resultRows(), limits.resultBytes() >> 20));
    }
    rows.add(json);
  }

  @Override
  public void end() {}

  boolean isCut() {
    return isCut;
  }

  String body() {
    if (!withSchema) {
      return rows.toString();
    }
    return schema.map(columns -> "{\"schema\":" + columns + ",\"data\":" + rows + "}").orElse("{}");
  }
}
