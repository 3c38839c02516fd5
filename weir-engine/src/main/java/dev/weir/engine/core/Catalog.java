package dev.weir.engine.core;

/** Everything that a script can name, apart from its own tables and functions. */
public record Catalog(
    Declarations<DataSource> sources,
    Declarations<DataSink> sinks,
    Declarations<FunctionSource> functionSources,
    Declarations<Command> commands) {
  private static final String OTHER_FORMATS =
      """
      text orc avro xml libsvm binaryFile image excel FS Rest jdbc delta hive
      streamJDBC rate es mongo hbase solr redis binlog carbondata
      modelList modelParams modelExample modelExplain model _mlsql_ Everything
      """;
  private static final String OTHER_FUNCTION_SOURCES =
      """
      RandomForest NaiveBayes LogisticRegression LinearRegression GBTClassifier GBTRegressor
      KMeans AutoML LDA ALSInPlace ScalerInPlace NormalizeInPlace Discretizer VecMapInPlace TfIdfInPlace
      Word2VecInPlace FeatureExtractInPlace Ray
      """;
  private static final String OTHER_COMMANDS =
      """
      if elif else then fi assert lastCommand lastTableName println emptyTable runScript cache uncache hdfs fs
      profiler tableRepartition saveFile delta kafkaTool callback model python ray
      """;

  public static Catalog load() {
    return new Catalog(
        new Declarations<>(DataSource.class, "format", OTHER_FORMATS),
        new Declarations<>(DataSink.class, "format to save", OTHER_FORMATS),
        new Declarations<>(FunctionSource.class, "kind of function", OTHER_FUNCTION_SOURCES),
        new Declarations<>(Command.class, "command", OTHER_COMMANDS));
  }
}
