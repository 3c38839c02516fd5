package dev.weir.engine.models;

import com.google.common.primitives.Doubles;
import dev.weir.engine.core.Numbers;
import dev.weir.engine.core.Tables;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.BooleanUtils;
import org.apache.spark.ml.param.BooleanParam;
import org.apache.spark.ml.param.DoubleArrayParam;
import org.apache.spark.ml.param.DoubleParam;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.LongParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.Params;

/** An estimator's parameters, as options of {@code train}. */
final class Parameters {
  static final Option<List<String>> FEATURE_COLUMNS =
      Tables.namesOption("featureCols", "Raw columns to learn from, in place of a vector.");

  /** These take vectors or matrices, or add a column that Weir's scoring does not give. */
  private static final Pattern LEFT_OUT = Pattern.compile("leafCol|.*BoundsOn.*");

  private Parameters() {}

  private static Stream<Param<?>> of(Params owner) {
    return Stream.of(owner.params()).filter(param -> !LEFT_OUT.matcher(param.name()).matches());
  }

  static Optional<Param<?>> find(Params owner, String name) {
    return of(owner).filter(param -> param.name().equalsIgnoreCase(name)).findFirst();
  }

  /** Returns the options of these algorithms, each once. */
  static List<Option<?>> options(List<Algorithm> algorithms) {
    Map<String, Option<?>> options = new TreeMap<>();
    algorithms.stream()
        .flatMap(algorithm -> of(algorithm.estimator()))
        .forEach(param ->
            options.putIfAbsent(
                param.name(),
                new Option<>(param.name(), param.doc(), valuesOf(param), false, text -> text)));
    options.put(FEATURE_COLUMNS.name(), FEATURE_COLUMNS);
    return List.copyOf(options.values());
  }

  static Map<String, String> defaults(Params owner) {
    return valuesOf(owner, owner::hasDefault);
  }

  /** Returns the values that are set or have a default, as they would be written. */
  static Map<String, String> current(Params owner) {
    return valuesOf(owner, owner::isDefined);
  }

  private static Map<String, String> valuesOf(Params owner, Predicate<Param<?>> wanted) {
    Map<String, String> values = new TreeMap<>();
    of(owner)
        .filter(wanted)
        .forEach(param -> {
          Object value = owner.getOrDefault(param);
          values.put(
              param.name(),
              value instanceof double[] numbers ? Doubles.join(",", numbers) : value.toString());
        });
    return values;
  }

  /** Returns the value of a parameter that names a column, unless it names none. */
  static Optional<String> column(Params owner, String parameter) {
    return owner.hasParam(parameter) && owner.isDefined(owner.getParam(parameter))
        ? Optional.of((String) owner.getOrDefault(owner.getParam(parameter)))
            .filter(name -> !name.isEmpty())
        : Optional.empty();
  }

  static void set(Params owner, Param<?> param, Rendered text) {
    Object value =
        Option.parsed(param.name(), "", valuesOf(param), written -> parse(param, written))
            .parser()
            .apply(text);
    if (!(Boolean) owner.getParam(param.name()).isValid().apply(value)) {
      throw new ScriptException(
          text.position(),
          "the parameter '%s' cannot be '%s'".formatted(param.name(), text),
          param.doc());
    }
    owner.set(param.name(), value);
  }

  private static String valuesOf(Param<?> param) {
    if (param instanceof IntParam || param instanceof LongParam) {
      return "a whole number";
    }
    if (param instanceof DoubleParam) {
      return "a number";
    }
    if (param instanceof DoubleArrayParam) {
      return Numbers.LIST;
    }
    return param instanceof BooleanParam ? "true or false" : "text";
  }

  private static Object parse(Param<?> param, String text) {
    if (param instanceof IntParam) {
      return Integer.valueOf(text.strip());
    }
    if (param instanceof LongParam) {
      return Long.valueOf(text.strip());
    }
    if (param instanceof DoubleParam) {
      return Numbers.parse(text);
    }
    if (param instanceof DoubleArrayParam) {
      return Doubles.toArray(Numbers.parseList(text));
    }
    return param instanceof BooleanParam
        ? BooleanUtils.toBoolean(text.strip().toLowerCase(Locale.ROOT), "true", "false")
        : text.strip();
  }
}
