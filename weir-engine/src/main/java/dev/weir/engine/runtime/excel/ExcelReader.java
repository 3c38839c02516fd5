package dev.weir.engine.runtime.excel;

import dev.weir.engine.runtime.grid.Grid;
import dev.weir.engine.runtime.grid.GridReader;
import dev.weir.engine.runtime.text.ReadOptions;
import dev.weir.engine.runtime.text.TextInput;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** Reads one sheet of each workbook, a row at a time. */
record ExcelReader(ReadOptions options) implements GridReader {
  @Override
  public boolean readsRanges() {
    return false;
  }

  @Override
  public Grid open(TextInput input) {
    try (InputStream in = input.open()) {
      Book book = new Container(options.values()).open(in.readAllBytes());
      return new SheetGrid(input, book, SheetChoice.of(book, options), options);
    } catch (IOException failure) {
      throw explain(failure, input);
    }
  }

  static RuntimeException explain(IOException failure, TextInput input) {
    return failure instanceof WorkbookException workbook
        ? input.badPart("", String.valueOf(workbook.getMessage()), workbook.advice())
        : input.unreadable(failure, StandardCharsets.UTF_8);
  }
}
