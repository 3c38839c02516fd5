package dev.weir.engine.core;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/** Everything that a script can name, apart from its own tables and functions. */
public record Catalog(
    Declarations<DataSource> sources,
    Declarations<DataSink> sinks,
    Declarations<Transform> transforms,
    Declarations<Predictor> predictors,
    Declarations<FunctionSource> functionSources,
    Declarations<Command> commands) {
  private static final String OTHER_FORMATS = "es mongo hbase solr redis binlog carbondata";
  private static final String OTHER_OPERATORS =
      """
      LDA ALSInPlace TfIdfInPlace Word2VecInPlace FeatureExtractInPlace PatternDistribution Ray
      GBTs LSVM FPGrowth PageRank StringIndex StandardScaler XGBoostExt SendMessage FeishuMessageExt
      """;

  private static final String OTHER_COMMANDS = "python ray";

  public static Catalog load() {
    return load(Catalog.class.getClassLoader());
  }

  /** Returns Weir's own declarations, and those of the extensions that a class loader sees. */
  public static Catalog load(ClassLoader loader) {
    List<Transform> transforms = provided(Transform.class, loader);
    List<Predictor> predictors =
        transforms.stream().flatMap(transform -> transform.predictor().stream()).toList();
    Catalog catalog =
        new Catalog(
            new Declarations<>(provided(DataSource.class, loader), "format", OTHER_FORMATS),
            new Declarations<>(provided(DataSink.class, loader), "format to save", OTHER_FORMATS),
            new Declarations<>(transforms, "operator", OTHER_OPERATORS),
            new Declarations<>(predictors, "kind of model", OTHER_OPERATORS),
            new Declarations<>(
                Iterables.concat(provided(FunctionSource.class, loader), predictors),
                "kind of function",
                OTHER_OPERATORS),
            new Declarations<>(provided(Command.class, loader), "command", OTHER_COMMANDS));
    for (Transform transform : transforms) {
      String reason = transform.name() + " saves no model, so predict and register cannot use it";
      Stream.of(catalog.predictors, catalog.functionSources)
          .forEach(kind -> kind.refuse(transform.name(), reason));
    }
    return catalog;
  }

  /** Returns the sources and sinks that take a format's connections, or refuses the format. */
  public List<Declaration> usersOfConnections(Rendered format) {
    Declaration named =
        sinks.reserves(format.text()) && !sources.reserves(format.text())
            ? sinks.find(format)
            : sources.find(format);
    return Stream.<Declaration>concat(sources.all().stream(), sinks.all().stream())
        .filter(user -> user.connectionFormat().equalsIgnoreCase(named.connectionFormat()))
        .toList();
  }

  private static <T> List<T> provided(Class<T> type, ClassLoader loader) {
    return ImmutableList.copyOf(ServiceLoader.load(type, loader));
  }
}
