package dev.weir.engine.sources;

import com.google.common.base.Splitter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructType;

/** The {@code column=value} folders in the paths of a table's files. */
final class PartitionFolders {
  private static final Pattern PLAIN_WHOLE =
      Pattern.compile("0|-?[1-9]\\d*|__HIVE_DEFAULT_PARTITION__");

  private PartitionFolders() {}

  /** Returns the columns that a file's folders name, from the outermost in, with their values. */
  static Map<String, String> of(String file) {
    Map<String, String> values = new LinkedHashMap<>();
    for (String folder : Splitter.on('/').split(file.substring(0, file.lastIndexOf('/') + 1))) {
      if (folder.contains("=")) {
        values.put(
            StringUtils.substringBefore(folder, "=").toLowerCase(Locale.ROOT),
            StringUtils.substringAfter(folder, "="));
      }
    }
    return values;
  }

  /**
   * Spark reads the folder "zip=00501" as the number 501. Returns the schema with such columns as
   * text.
   */
  static StructType withoutLoss(StructType inferred, List<String> files) {
    List<Map<String, String>> folders =
        files.stream().map(PartitionFolders::of).distinct().toList();
    return DataTypes.createStructType(
        Stream.of(inferred.fields())
            .map(column -> {
              Stream<String> values =
                  folders.stream()
                      .map(folder -> folder.get(column.name().toLowerCase(Locale.ROOT)))
                      .filter(Objects::nonNull);
              boolean lossy =
                  column.dataType() instanceof NumericType
                      && !values.allMatch(value -> isSpeltAsNumber(value, column.dataType()));
              return lossy
                  ? DataTypes.createStructField(column.name(), DataTypes.StringType, true)
                  : column;
            })
            .toList());
  }

  private static boolean isSpeltAsNumber(String value, DataType type) {
    if (value.startsWith("__") || !(type instanceof DoubleType)) {
      return PLAIN_WHOLE.matcher(value).matches();
    }
    return Double.toString(NumberUtils.toDouble(value)).equals(value);
  }
}
