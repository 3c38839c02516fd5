package dev.weir.engine.runtime.excel;

import dev.weir.engine.runtime.text.ReadOptions;
import dev.weir.engine.runtime.text.TextFiles;
import dev.weir.engine.runtime.text.TextReader;

/** The source of workbooks. */
public final class ExcelFiles extends TextFiles {
  @Override
  public TextReader reader(ReadOptions options) {
    return new ExcelReader(options);
  }
}
