package dev.weir.engine.commands;

import dev.weir.engine.access.Access;
import dev.weir.engine.core.Caller;
import dev.weir.engine.core.Catalog;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Tables;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.files.FileTree;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Flags;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;

/** {@code !saveFile}. */
public final class SaveFileCommand extends PlainCommand {
  public SaveFileCommand() {
    super("saveFile", "_ -i TABLE -o PATH", "Writes a table's only cell as a file.");
  }

  @Override
  public Optional<Step> prepare(List<Rendered> arguments, Catalog catalog, Caller caller) {
    return Flags.values(arguments, "i", "o").map(given -> save(given.get(0), given.get(1), caller));
  }

  private static Step save(Rendered table, Rendered path, Caller caller) {
    return Step.of(
            workspace -> {
              List<Row> rows = cells(workspace, table).takeAsList(2);
              if (rows.size() != 1 || rows.get(0).isNullAt(0)) {
                String found = rows.isEmpty() ? "none" : rows.size() > 1 ? "several" : "a null";
                throw new ScriptException(
                    table.position(),
                    "!saveFile needs one value, and '%s' holds %s".formatted(table, found));
              }
              byte[] content = rows.get(0).getAs(0);
              new FileTree(caller.locations(), workspace.sql().hadoop())
                  .replace(path, out -> out.write(content));
              return Optional.empty();
            })
        .rehearsedBy(workspace -> {
          cells(workspace, table);
          return Optional.empty();
        })
        .needing(Access.Kind.WRITE_PATH, caller.locations().resolve(path));
  }

  private static Dataset<Row> cells(Workspace workspace, Rendered name) {
    Dataset<Row> table = Tables.whole(workspace, name);
    StructField[] columns = table.schema().fields();
    if (columns.length != 1
        || !(columns[0].dataType() instanceof BinaryType
            || columns[0].dataType() instanceof StringType)) {
      throw new ScriptException(
          name.position(),
          "!saveFile needs one binary or text column, and '%s' has %s"
              .formatted(name, table.schema().toDDL()));
    }
    return table.select(Tables.column(columns[0].name()).cast(DataTypes.BinaryType));
  }
}
