package dev.weir.engine.runtime.csv;

import dev.weir.engine.runtime.grid.Grid;
import dev.weir.engine.runtime.grid.GridReader;
import dev.weir.engine.runtime.text.ReadOptions;
import dev.weir.engine.runtime.text.TextInput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads CSV by RFC 4180, and in the dialects that the options or the file's top show. */
public record CsvReader(ReadOptions options) implements GridReader {
  /** The name of a file that Weir or Spark has saved. */
  private static final Pattern SAVED_PART = Pattern.compile("[/-]part-\\d{5}-[^/]*$");

  @Override
  public boolean readsRanges() {
    return Dialect.of(options).readsRanges(options.charset())
        && options.findCount("skipLastNLines").orElse(0) == 0;
  }

  @Override
  public Grid open(TextInput input) {
    try {
      return new CsvGrid(new CsvText(input, optionsFor(input)));
    } catch (IOException | UncheckedIOException failure) {
      throw input.unreadable(failure, options.charset());
    }
  }

  /** In a file that a program has saved, no row is decoration. */
  @Override
  public ReadOptions optionsFor(TextInput input) {
    return isSaved(input)
        ? options.withDefaults(
            Map.of("keepEmptyRows", "true", "skipUnitsRow", "false", "skipLastNLines", "0"))
        : options;
  }

  static boolean isSaved(TextInput input) {
    return SAVED_PART.matcher(input.name()).find();
  }
}
