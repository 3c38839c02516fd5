package dev.weir.engine.runtime.json;

import com.google.common.collect.Iterators;
import dev.weir.engine.runtime.text.ReadOptions;
import dev.weir.engine.runtime.text.TextInput;
import dev.weir.engine.runtime.text.TextReader;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.types.StructType;

/** Finds the type of a column of JSON objects, as it is found for a file of them. */
public final class JsonColumn {
  private static final int TEXTS_AT_ONCE = 1000;

  private JsonColumn() {}

  public static StructType inferSchema(Dataset<String> objects, String timeZone) {
    return new JsonReader(ReadOptions.of(Map.of("multiLine", "true"), timeZone))
        .inferSchema(
            new TextReader.Inputs() {
              @Override
              public List<TextInput> whole() {
                return List.of();
              }

              @Override
              public <T extends TextReader.Findings<T>> T survey(TextReader.Survey<T> survey) {
                return surveyAll(objects, survey);
              }
            });
  }

  private static <T extends TextReader.Findings<T>> T surveyAll(
      Dataset<String> objects, TextReader.Survey<T> survey) {
    return objects
        .javaRDD()
        .mapPartitions(texts ->
            Iterators.transform(
                Iterators.partition(texts, TEXTS_AT_ONCE), some -> surveyOf(some, survey)))
        .fold(surveyOf(List.of(), survey), TextReader.Findings::merge);
  }

  private static <T extends TextReader.Findings<T>> T surveyOf(
      List<String> texts, TextReader.Survey<T> survey) {
    return survey.of(TextInput.ofText("the column", String.join("\n", texts)));
  }
}
