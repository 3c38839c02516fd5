package dev.weir.engine.commands;

import dev.weir.engine.core.Caller;
import dev.weir.engine.core.Catalog;
import dev.weir.engine.core.Step;
import dev.weir.engine.runtime.Scala;
import dev.weir.lang.text.Rendered;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** {@code !desc}. */
public final class DescCommand extends PlainCommand {
  public DescCommand() {
    super("desc", "TABLE [json]", "A table's columns and their types, or its schema as JSON.");
  }

  @Override
  public Optional<Step> prepare(List<Rendered> arguments, Catalog catalog, Caller caller) {
    boolean asJson = arguments.size() == 2 && arguments.get(1).text().equalsIgnoreCase("json");
    if (arguments.size() != 1 && !asJson) {
      return Optional.empty();
    }
    return Optional.of(
        Step.of(workspace -> {
          StructType schema = workspace.table(arguments.get(0)).schema();
          return Optional.of(
              asJson
                  ? workspace.textTable(List.of("value"), List.of(List.of(schema.json())))
                  : workspace.textTable(
                      List.of("col_name", "data_type", "comment"),
                      Stream.of(schema.fields()).map(DescCommand::row).toList()));
        }));
  }

  private static List<String> row(StructField column) {
    return Arrays.asList(
        column.name(),
        column.dataType().catalogString(),
        Scala.optional(column.getComment()).orElse(null));
  }
}
