package dev.weir.bench;

import com.google.common.io.MoreFiles;
import dev.weir.engine.core.UserJars;
import dev.weir.engine.functions.compile.CodeUnit;
import dev.weir.engine.functions.compile.CompiledCode;
import dev.weir.engine.functions.compile.Compiler;
import dev.weir.engine.functions.compile.Language;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.catalyst.JavaTypeInference;
import org.apache.spark.sql.expressions.Aggregator;
import org.apache.spark.sql.expressions.UserDefinedAggregateFunction;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;

/**
 * Plain Spark, tuned for this work: Weir's partition sizes, hash joins, and a hash table that never
 * falls back to sorting.
 */
@SuppressWarnings("deprecation") // UserDefinedAggregateFunction is one of the two peers.
public final class SparkContender {
  private SparkContender() {}

  public static SparkSession start() {
    return SparkSession.builder()
        .master("local[*]")
        .config("spark.ui.enabled", false)
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.sql.warehouse.dir", Jvm.workFolder().resolve("warehouse").toString())
        .config("spark.sql.shuffle.partitions", 4L * Runtime.getRuntime().availableProcessors())
        .config("spark.sql.files.maxPartitionBytes", "512m")
        .config("spark.sql.objectHashAggregate.sortBased.fallbackThreshold", 4_000_000L)
        .config("spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold", "64m")
        .config("spark.sql.codegen.cache.maxEntries", 1000L)
        .getOrCreate();
  }

  public static void main(String[] arguments) throws Exception {
    try (SparkSession spark = start()) {
      Readings.tables()
          .forEach((name, folder) ->
              spark.read().parquet(folder.toString()).createOrReplaceTempView(name));
      for (Workload workload : Workload.matching(arguments[0])) {
        if (workload.functions().isEmpty()) {
          Timing.measure(workload.name(), () -> answer(spark.sql(workload.withBuiltIns())));
          continue;
        }
        for (UserFunction function : workload.functions()) {
          Object instance = instantiate(function);
          if (!(instance instanceof org.apache.flink.table.functions.UserDefinedFunction)) {
            register(spark, instance);
            Timing.measure(workload.name(), () -> answer(spark.sql(workload.withFunction())));
          }
        }
      }
    }
  }

  /** Returns the first cell of a result. */
  public static double answer(Dataset<Row> result) {
    return ((Number) result.collectAsList().getFirst().get(0)).doubleValue();
  }

  /** Compiles the source onto this JVM's class path, as a project's build would. */
  private static Object instantiate(UserFunction function) throws Exception {
    try (UserJars none = new UserJars(List.of(), /* forCluster= */ false)) {
      CompiledCode code =
          new Compiler(none, Compiler.usersCache())
              .compile(new CodeUnit(function.language(), function.source(), false));
      for (Map.Entry<String, byte[]> compiled : code.classes().entrySet()) {
        Path file =
            Jvm.workFolder()
                .resolve("classes")
                .resolve(compiled.getKey().replace('.', '/') + ".class");
        MoreFiles.createParentDirectories(file);
        Files.write(file, compiled.getValue());
      }
      String outer = function.language() == Language.SCALA ? ".Script$" : ".";
      return Class.forName(code.packageName() + outer + function.className())
          .getConstructor()
          .newInstance();
    }
  }

  @SuppressWarnings("unchecked")
  private static void register(SparkSession spark, Object function)
      throws ReflectiveOperationException {
    switch (function) {
      case UserDefinedAggregateFunction rows -> spark.udf().register("f", rows);
      case Aggregator<?, ?, ?> typed -> {
        Encoder<Object> input =
            (Encoder<Object>) function.getClass().getMethod("inputEncoder").invoke(function);
        spark.udf().register("f", functions.udaf((Aggregator<Object, ?, ?>) typed, input));
      }
      case UDF1<?, ?> ofOne -> spark.udf().register("f", ofOne, resultOf(function));
      default -> spark.udf().register("f", (UDF2<?, ?, ?>) function, resultOf(function));
    }
  }

  private static DataType resultOf(Object function) {
    Method call =
        Stream.of(function.getClass().getMethods())
            .filter(method -> method.getName().equals("call") && !method.isBridge())
            .findFirst()
            .orElseThrow();
    return JavaTypeInference.inferDataType(call.getReturnType())._1();
  }
}
