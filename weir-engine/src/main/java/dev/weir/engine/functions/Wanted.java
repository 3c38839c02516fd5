package dev.weir.engine.functions;

import java.util.Optional;
import org.apache.commons.lang3.ClassUtils;
import org.apache.spark.sql.types.DataType;

/** What a {@code register} statement asks for, beside the code itself. */
record Wanted(
    String function,
    Optional<FunctionKind> kind,
    Optional<String> className,
    Optional<String> methodName,
    Optional<DataType> resultType) {
  /** Leaves everything else to the class. */
  static Wanted ofClass(String function, String className) {
    return new Wanted(
        function, Optional.empty(), Optional.of(className), Optional.empty(), Optional.empty());
  }

  String method() {
    return methodName.orElse("apply");
  }

  /** A class that implements Spark's {@code UDF1} or its like is called as Spark would call it. */
  String methodOf(Class<?> type) {
    boolean sparks =
        ClassUtils.getAllInterfaces(type).stream()
            .anyMatch(face -> face.getName().startsWith("org.apache.spark.sql.api.java.UDF"));
    return methodName.orElse(sparks ? "call" : method());
  }
}
