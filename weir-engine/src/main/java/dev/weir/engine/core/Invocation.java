package dev.weir.engine.core;

import dev.weir.engine.files.Locations;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.Options;
import dev.weir.lang.template.Renderer;
import dev.weir.lang.text.Rendered;

/**
 * The {@code KIND.`path` where ...} of a statement, rendered and checked against its declaration.
 */
public record Invocation(
    Rendered path, Options options, Renderer renderer, Locations locations, Caller caller) {
  public <T> T required(Option<T> option) {
    return options
        .find(option)
        .orElseThrow(
            () ->
                new ScriptException(
                    path.position(),
                    "the option '" + option.name() + "' is missing",
                    option.description()));
  }
}
