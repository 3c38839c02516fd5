package dev.weir.engine.catalyst.guard;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;

import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.analysis.UnresolvedIdentifier;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTable;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableOrView;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedTableSpec;

/** Resolves the paths that SQL itself names, as {@code load} and {@code save} resolve theirs. */
public final class SqlPaths {
  private static final Set<String> FILE_FORMATS =
      Set.of(
          "parquet", "json", "csv", "orc", "avro", "libsvm", "image", "text", "xml", "binaryfile");

  private SqlPaths() {}

  static boolean namesFiles(String format) {
    return format.equalsIgnoreCase("delta")
        || FILE_FORMATS.contains(format.toLowerCase(Locale.ROOT));
  }

  static boolean namesColumns(String format) {
    return format.matches("(?i)delta|parquet|orc|avro");
  }

  /** Paths lie in a node's plain fields, which Catalyst does not walk. */
  public static LogicalPlan resolveIn(LogicalPlan node, BinaryOperator<String> ofFormat) {
    UnaryOperator<String> paths = path -> ofFormat.apply("", path);
    Object[] fields =
        IntStream.range(0, node.productArity()).mapToObj(node::productElement).toArray();
    Object[] resolved = fields.clone();
    List<String> name = nameIn(node);
    String format = name.size() == 2 ? name.get(0).toLowerCase(Locale.ROOT) : "";
    if (format.equals("delta")
        || (node instanceof UnresolvedRelation && FILE_FORMATS.contains(format))) {
      resolved[0] = seq(List.of(name.get(0), ofFormat.apply(format, name.get(1))));
    }
    for (int index = 0; index < fields.length; index++) {
      if (fields[index] instanceof UnresolvedRelation target && !node.children().contains(target)) {
        resolved[index] = resolveIn(target, ofFormat);
      }
      if (fields[index] instanceof UnresolvedTableSpec spec && spec.location().isDefined()) {
        Object[] parts =
            IntStream.range(0, spec.productArity()).mapToObj(spec::productElement).toArray();
        parts[list(spec.productElementNames().toSeq()).indexOf("location")] =
            spec.location().map(paths::apply);
        resolved[index] = spec.makeCopy(parts);
      }
      if (fields[index] instanceof CatalogStorageFormat storage
          && storage.locationUri().isDefined()) {
        scala.Option<URI> location =
            storage
                .locationUri()
                .map(uri -> new Path(paths.apply(new Path(uri).toString())).toUri());
        resolved[index] =
            storage.copy(
                location,
                storage.inputFormat(),
                storage.outputFormat(),
                storage.serde(),
                storage.compressed(),
                storage.properties());
      }
    }
    return Arrays.equals(fields, resolved) ? node : node.makeCopy(resolved);
  }

  static List<String> nameIn(LogicalPlan node) {
    return switch (node) {
      case UnresolvedRelation table -> list(table.multipartIdentifier());
      case UnresolvedIdentifier table -> list(table.nameParts());
      case UnresolvedTable table -> list(table.multipartIdentifier());
      case UnresolvedTableOrView table -> list(table.multipartIdentifier());
      default -> List.of();
    };
  }
}
