package dev.weir.engine.core;

import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;

/** The note on a column of probabilities that says which label each element stands for. */
public final class ClassNames {
  private static final String KEY = "weir.labels";

  private ClassNames() {}

  public static Metadata of(List<String> labels) {
    return new MetadataBuilder().putStringArray(KEY, labels.toArray(String[]::new)).build();
  }

  public static Optional<List<String>> in(StructField column) {
    return Optional.of(column.metadata())
        .filter(notes -> notes.contains(KEY))
        .map(notes -> List.of(notes.getStringArray(KEY)));
  }
}
