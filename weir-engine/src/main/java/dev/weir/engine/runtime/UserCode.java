package dev.weir.engine.runtime;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.Serializable;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.TaskKilledException;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a user's function, whatever its kind: it makes its instances and names its
 * failures.
 *
 * @param classPrefix what the names of its classes start with
 * @param parameters what Flink's functions read as their job's parameters
 * @param prototype the object that its instances are copies of, if a program registered one
 */
public record UserCode(
    String function,
    String classPrefix,
    boolean deterministic,
    Map<String, String> parameters,
    @Nullable Prototype prototype)
    implements Serializable {
  /** Every version of a script's code is compiled into its own package under this one. */
  public static final String ROOT_PACKAGE = "weirfn";

  private static final Pattern GENERATED_NAMES =
      Pattern.compile(ROOT_PACKAGE + "\\.v[0-9a-f]+\\.(Script\\$(?=\\w))?");

  /** A function whose instances come from its class's constructor. */
  public UserCode(String function, String classPrefix, Map<String, String> parameters) {
    this(function, classPrefix, true, parameters, null);
  }

  public UserCode withDeterminism(boolean same) {
    return new UserCode(function, classPrefix, same, parameters, prototype);
  }

  /** Removes the package and wrapper that Weir put around the user's classes from a message. */
  public static String asWritten(String message) {
    return GENERATED_NAMES.matcher(message).replaceAll("");
  }

  public RuntimeException failure(Throwable thrown) {
    if (thrown instanceof UserCodeException || thrown instanceof TaskKilledException) {
      return (RuntimeException) thrown;
    }
    if (thrown instanceof InvocationTargetException
        || thrown instanceof ExceptionInInitializerError) {
      return failure(
          Objects.requireNonNullElse(
              thrown.getCause(), new IllegalStateException(thrown.toString())));
    }
    int line =
        Stream.of(thrown.getStackTrace())
            .filter(frame -> frame.getClassName().startsWith(classPrefix))
            .mapToInt(StackTraceElement::getLineNumber)
            .findFirst()
            .orElse(0);
    String causes =
        ExceptionUtils.getThrowableList(thrown).stream()
            .map(cause ->
                cause instanceof ConversionException ? cause.getMessage() : cause.toString())
            .collect(joining("; caused by "));
    // The cause is kept as text: the driver may not be able to load its class.
    UserCodeException failure =
        new UserCodeException(this, line, asWritten(causes), remedyFor(thrown));
    failure.setStackTrace(thrown.getStackTrace());
    return failure;
  }

  private static List<String> remedyFor(Throwable thrown) {
    if (thrown instanceof OutOfMemoryError) {
      return List.of(
          "keep less in memory, or raise the heap, as with WEIR_JAVA_OPTS=-Xmx16g; on a cluster, with spark.executor.memory");
    }
    return thrown instanceof StackOverflowError
        ? List.of("does it call itself without end? WEIR_JAVA_OPTS=-Xss64m raises the stack size")
        : List.of();
  }

  /** Loads a class as the running task or statement sees it. Loaders change, so none is kept. */
  public static Class<?> load(String className) {
    try {
      return ClassUtils.getClass(Thread.currentThread().getContextClassLoader(), className, false);
    } catch (ClassNotFoundException missing) {
      throw new IllegalStateException("cannot load the class " + className, missing);
    }
  }

  /** Makes an instance for one task, ready for its first call. */
  public Object open(String className) {
    Object instance = instantiate(className);
    try {
      Lifecycle.start(instance, this);
    } catch (Exception | LinkageError thrown) {
      throw failure(thrown);
    }
    return instance;
  }

  /** Makes an instance. A Scala {@code object} has just the one. */
  public Object instantiate(String className) {
    try {
      if (prototype != null) {
        return prototype.copy();
      }
      Class<?> type = load(className);
      return className.endsWith("$")
          ? type.getField("MODULE$").get(null)
          : type.getConstructor().newInstance();
    } catch (ReflectiveOperationException | IOException | LinkageError thrown) {
      throw failure(thrown);
    }
  }
}
