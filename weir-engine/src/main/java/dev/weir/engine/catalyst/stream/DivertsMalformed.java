package dev.weir.engine.catalyst.stream;

import dev.weir.engine.runtime.text.SidePath;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** An expression that decodes events, and can send those that are malformed to a side path. */
public interface DivertsMalformed {
  Expression divertingTo(SidePath side);
}
