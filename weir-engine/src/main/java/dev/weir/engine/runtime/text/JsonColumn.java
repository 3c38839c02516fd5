package dev.weir.engine.runtime.text;

import com.google.common.collect.Iterators;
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
              public Shape survey(TextReader.Survey survey) {
                return surveyAll(objects, survey);
              }
            });
  }

  private static Shape surveyAll(Dataset<String> objects, TextReader.Survey survey) {
    Shape all = new Shape();
    objects
        .javaRDD()
        .mapPartitions(
            texts -> {
              Shape shape = new Shape();
              Iterators.partition(texts, TEXTS_AT_ONCE)
                  .forEachRemaining(
                      some ->
                          shape.merge(
                              survey.of(TextInput.ofText("the column", String.join("\n", some)))));
              return List.of(shape).iterator();
            })
        .collect()
        .forEach(all::merge);
    return all;
  }
}
