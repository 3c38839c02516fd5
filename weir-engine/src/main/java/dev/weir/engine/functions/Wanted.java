package dev.weir.engine.functions;

import java.util.Optional;
import org.apache.spark.sql.types.DataType;

/** What a {@code register} statement asks for, beside the code itself. */
record Wanted(
    String function,
    Optional<FunctionKind> kind,
    Optional<String> className,
    Optional<String> methodName,
    Optional<DataType> resultType) {
  String method() {
    return methodName.orElse("apply");
  }
}
