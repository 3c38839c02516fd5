package dev.weir.engine.runtime.grid;

import dev.weir.engine.runtime.text.ReadOptions;
import dev.weir.engine.runtime.text.TextInput;
import dev.weir.engine.runtime.text.TextReader;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Reads a format of rows and columns. CSV and Excel differ only in how they open a {@link Grid}.
 */
public interface GridReader extends TextReader {
  ReadOptions options();

  /** Returns the options, with what holds by default for one input. */
  default ReadOptions optionsFor(TextInput input) {
    return options();
  }

  Grid open(TextInput input);

  @Override
  default StructType inferSchema(Inputs inputs) {
    List<String> names =
        inputs.whole().stream()
            .map(this::namesIn)
            .filter(found -> !found.isEmpty())
            .findFirst()
            .orElse(List.of());
    if (options().isSet("inferSchema")) {
      return inputs.survey(input -> survey(input, names)).schema(names, new Conventions(options()));
    }
    return DataTypes.createStructType(
        names.stream()
            .map(name -> DataTypes.createStructField(name, DataTypes.StringType, true))
            .toList());
  }

  private List<String> namesIn(TextInput input) {
    try (Grid grid = open(input)) {
      return grid.heading().names();
    }
  }

  private TableSurvey survey(TextInput input, List<String> names) {
    try (Grid grid = open(input)) {
      return new TableSurvey(
          grid,
          new TableRows(input, grid, names, optionsFor(input)),
          names.size(),
          new Conventions(options()));
    }
  }

  @Override
  default Iterator<InternalRow> read(TextInput input, StructType schema, StructType required) {
    List<StructField> columns =
        Stream.of(schema.fields())
            .filter(column -> !column.name().equals(options().corruptColumn()))
            .toList();
    TableRows rows =
        new TableRows(
            input,
            open(input),
            columns.stream().map(StructField::name).toList(),
            optionsFor(input));
    return new GridRecords(rows, columns, required, options());
  }
}
