package dev.weir.engine.runtime;

import dev.weir.engine.runtime.types.Arguments;
import dev.weir.engine.runtime.types.Converter;
import dev.weir.engine.runtime.types.Signature;
import java.io.Serializable;
import java.lang.reflect.Method;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** One overload of a function, bound to the SQL types of a call's arguments. */
public record BoundMethod(
    UserCode code, String className, Signature signature, List<DataType> argumentTypes)
    implements Serializable {

  public DataType resultType() {
    return signature.result().type().sqlType().orElseThrow();
  }

  /** Prepares the method for one task, with an instance of its own. */
  public Instance open() {
    return new Instance(this);
  }

  @Override
  public String toString() {
    return code.function();
  }

  /**
   * Generated code takes the parts and calls the method itself; {@link #call} is the plain path.
   */
  public static final class Instance {
    private final UserCode code;
    private final @Nullable Object receiver;
    private final Method method;
    private final Arguments arguments;
    private final Converter result;

    private Instance(BoundMethod bound) {
      Signature signature = bound.signature;
      this.code = bound.code;
      this.receiver = signature.isStatic() ? null : code.open(bound.className);
      this.arguments = new Arguments(signature.parameterTypes(), bound.argumentTypes);
      this.result = signature.result().type().converter(bound.resultType());
      try {
        this.method = signature.find(UserCode.load(bound.className));
      } catch (NoSuchMethodException missing) {
        throw code.failure(missing);
      }
    }

    public @Nullable Object receiver() {
      return receiver;
    }

    public Arguments arguments() {
      return arguments;
    }

    public Converter result() {
      return result;
    }

    public @Nullable Object call(InternalRow values) {
      try {
        return arguments.skips(values, 0)
            ? null
            : result.toSql(method.invoke(receiver, arguments.readAll(values, 0)));
      } catch (ReflectiveOperationException | RuntimeException | LinkageError thrown) {
        throw code.failure(thrown);
      }
    }
  }
}
