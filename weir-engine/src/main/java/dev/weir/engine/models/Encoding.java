package dev.weir.engine.models;

import dev.weir.engine.catalyst.models.RawColumns;
import dev.weir.engine.models.store.Draft;
import dev.weir.engine.models.store.RecordFiles;
import dev.weir.engine.models.store.Training;
import dev.weir.engine.runtime.models.FeatureColumn;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.spark.ml.attribute.Attribute;
import org.apache.spark.ml.attribute.AttributeGroup;
import org.apache.spark.ml.attribute.NominalAttribute;
import org.apache.spark.ml.attribute.NumericAttribute;
import org.apache.spark.sql.types.Metadata;
import org.jspecify.annotations.Nullable;

/**
 * How a model's raw columns and labels become MLlib's vectors and classes. It is saved beside the
 * model.
 *
 * @param columns none if the model takes a vector
 * @param labels null unless it is a classifier
 */
record Encoding(List<FeatureColumn> columns, boolean oneHot, @Nullable Labels labels) {
  private static Path fileOf(Path training, int index) {
    return new Path(training, "meta/encoding/" + index + ".json");
  }

  void write(Draft.Part part, int index) throws IOException {
    RecordFiles.write(part.files(), fileOf(part.folder(), index), this);
  }

  /** Byzer's models have none. */
  static Optional<Encoding> read(Training training, int index) {
    return training.read(
        (files, folder) -> RecordFiles.read(files, fileOf(folder, index), Encoding.class));
  }

  Optional<RawColumns> rawColumns() {
    return columns.isEmpty() ? Optional.empty() : Optional.of(new RawColumns(columns, oneHot));
  }

  List<String> featureNames() {
    return columns.stream().flatMap(column -> column.featureNames(oneHot).stream()).toList();
  }

  /** Returns what tells MLlib's trees which features are categories. */
  Metadata attributes() {
    List<Attribute> attributes = new ArrayList<>();
    for (FeatureColumn column : columns) {
      column
          .featureNames(oneHot)
          .forEach(name ->
              attributes.add(
                  oneHot || column.arity() < 2
                      ? NumericAttribute.defaultAttr()
                      : NominalAttribute.defaultAttr().withNumValues(column.arity())));
    }
    return new AttributeGroup("features", attributes.toArray(Attribute[]::new)).toMetadata();
  }
}
