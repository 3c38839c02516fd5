package dev.weir.engine.runtime;

import java.util.Map;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.UserDefinedFunction;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** Opens one of Flink's functions before its first call, and closes it when its task ends. */
final class Lifecycle {
  private Lifecycle() {}

  static void start(Object instance, UserCode code) throws Exception {
    if (!(instance instanceof UserDefinedFunction function)) {
      return;
    }
    function.open(new Context(code.parameters()));
    if (TaskContext.get() != null) {
      TaskContext.get()
          .addTaskCompletionListener((TaskCompletionListener) finished -> close(function, code));
    }
  }

  private static void close(UserDefinedFunction function, UserCode code) {
    try {
      function.close();
    } catch (Exception thrown) {
      throw code.failure(thrown);
    }
  }

  private static final class Context extends FunctionContext {
    private final Map<String, String> parameters;

    Context(Map<String, String> parameters) {
      super(null, Thread.currentThread().getContextClassLoader(), null);
      this.parameters = parameters;
    }

    @Override
    public @Nullable String getJobParameter(String key, @Nullable String defaultValue) {
      return parameters.getOrDefault(key, defaultValue);
    }

    /** Metrics can be counted, and are reported nowhere. */
    @Override
    public MetricGroup getMetricGroup() {
      return new UnregisteredMetricsGroup();
    }
  }
}
