package dev.weir.engine.core;

import dev.weir.engine.files.Locations;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.Options;
import dev.weir.lang.template.Renderer;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * The {@code KIND.`path` where ...} of a statement, rendered and checked against its declaration.
 */
public record Invocation(
    Rendered path,
    Options options,
    Renderer renderer,
    Locations locations,
    Catalog catalog,
    Caller caller) {
  public <T> T required(Option<T> option) {
    return options
        .find(option)
        .orElseThrow(() ->
            new ScriptException(
                path.position(),
                "the option '" + option.name() + "' is missing",
                option.description()));
  }

  /** Returns the same statement with another path. */
  public Invocation at(Rendered other) {
    return new Invocation(other, options, renderer, locations, catalog, caller);
  }

  public Invocation without(Option<?> option) {
    return new Invocation(path, options.without(option), renderer, locations, catalog, caller);
  }

  /** Returns where an option was written, or else the path. */
  public Position placeOf(Option<?> option) {
    return options.find(Option.text(option.name(), "")).orElse(path).position();
  }

  /** Returns the column that an option names, or else the one of the usual name. */
  public Column column(Dataset<Row> table, Option<Rendered> option, String usual) {
    String name = options.find(option).map(Rendered::text).orElse(usual);
    return Tables.column(Tables.field(table, name, placeOf(option)).name());
  }
}
