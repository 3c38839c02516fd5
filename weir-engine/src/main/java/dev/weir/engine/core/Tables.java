package dev.weir.engine.core;

import com.google.common.base.CharMatcher;
import com.google.common.base.Preconditions;
import com.google.common.base.Splitter;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.errors.Suggestions;
import dev.weir.lang.options.Option;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructField;

/** Finds the tables and columns that a statement names. */
public final class Tables {
  private Tables() {}

  /** Returns a table all of whose rows are there to be read. */
  public static Dataset<Row> whole(Workspace workspace, Rendered name) {
    Dataset<Row> table = workspace.table(name);
    if (table.isStreaming()) {
      throw new ScriptException(
          name.position(),
          "this needs all the rows of '%s' at once, and it is a stream".formatted(name),
          "save the stream with until=\"caughtUp\", and use what was saved");
    }
    return table;
  }

  /** Returns the column of this name, in any letter case. */
  public static StructField field(Dataset<Row> table, String name, Position place) {
    List<StructField> found =
        Stream.of(table.schema().fields())
            .filter(field -> field.name().equalsIgnoreCase(name))
            .toList();
    if (found.size() != 1) {
      throw new ScriptException(
          place,
          found.isEmpty()
              ? Suggestions.unknownChoice("column", name, List.of(table.columns()))
              : "the table has %d columns named '%s'".formatted(found.size(), name));
    }
    return found.get(0);
  }

  /** Refers to a column whose name may hold dots or quotes. */
  public static Column column(String name) {
    return functions.col(quoted(name));
  }

  public static String quoted(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  public static Column[] columns(Dataset<Row> table, List<String> names, Position place) {
    return names.stream()
        .map(name -> column(field(table, name, place).name()))
        .toArray(Column[]::new);
  }

  /** Adds a column, and never in the place of one that is there. */
  public static Dataset<Row> adding(Dataset<Row> table, String name, Column value, Position place) {
    if (Stream.of(table.columns()).anyMatch(name::equalsIgnoreCase)) {
      throw new ScriptException(
          place,
          "this adds the column '%s', and the table has one already".formatted(name),
          "rename that column, or leave it out");
    }
    return table.withColumn(name, value);
  }

  /** Declares an option that lists columns. */
  public static Option<List<String>> namesOption(String name, String description) {
    return Option.parsed(
        name,
        description,
        "names of columns, each once, with commas between them",
        text -> {
          List<String> names =
              Splitter.on(',').trimResults(CharMatcher.anyOf("` \t\r\n")).splitToList(text);
          Preconditions.checkArgument(
              !names.contains("")
                  && names.stream().map(each -> each.toLowerCase(Locale.ROOT)).distinct().count()
                      == names.size());
          return names;
        });
  }
}
