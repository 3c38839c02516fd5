package dev.weir.engine.runtime.aggregate;

import java.io.Serializable;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.encoders.ExpressionEncoder;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Function1;

/**
 * A Spark {@code Encoder} that a user's {@code Aggregator} declares, resolved once on the driver.
 */
public final class Encoding implements Serializable {
  private final ExpressionEncoder<Object> encoder;

  @SuppressWarnings("unchecked")
  public Encoding(Encoder<?> declared) {
    ExpressionEncoder<Object> unresolved =
        (ExpressionEncoder<Object>)
            org.apache.spark.sql.catalyst.encoders.package$.MODULE$.encoderFor(declared);
    this.encoder =
        unresolved.resolveAndBind(
            unresolved.resolveAndBind$default$1(), unresolved.resolveAndBind$default$2());
  }

  public StructType columns() {
    return encoder.schema();
  }

  /** Tells whether a value is spread over all the columns, rather than held in the only one. */
  public boolean isStruct() {
    return encoder.isSerializedAsStructForTopLevel();
  }

  DataType valueType() {
    return isStruct() ? columns() : columns().fields()[0].dataType();
  }

  Function1<Object, InternalRow> writer() {
    return encoder.createSerializer();
  }

  Function1<InternalRow, Object> reader() {
    return encoder.createDeserializer();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Encoding that && columns().equals(that.columns());
  }

  @Override
  public int hashCode() {
    return columns().hashCode();
  }
}
