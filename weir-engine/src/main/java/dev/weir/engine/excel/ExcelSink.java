package dev.weir.engine.excel;

import dev.weir.engine.access.Access;
import dev.weir.engine.core.DataSink;
import dev.weir.engine.core.FileFormat;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Tables;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.text.Rendered;
import java.util.Locale;
import java.util.Optional;

/** {@code save ... as excel}: one workbook, written on the driver, all or nothing. */
public final class ExcelSink implements DataSink, FileFormat {
  static final Option<Rendered> DATE_FORMAT =
      Option.text("dateFormat", "How dates are shown, in Excel's notation; yyyy-mm-dd by default.");
  static final Option<Rendered> TIMESTAMP_FORMAT =
      Option.text(
          "timestampFormat",
          "How timestamps are shown, in Excel's notation; yyyy-mm-dd hh:mm:ss by default.");
  static final Option<Integer> ROWS_IN_MEMORY =
      Option.count(
          "maxRowsInMemory", "How many rows are held before they go to disk; 100 by default.", 1);

  @Override
  public String name() {
    return "excel";
  }

  @Override
  public String description() {
    return "One .xlsx workbook. An append adds a sheet, or rows to a sheet.";
  }

  @Override
  public OptionSet options() {
    return OptionSet.of(
        ExcelOptions.HEADER,
        ExcelOptions.ADDRESS,
        ExcelOptions.SHEET,
        ExcelOptions.PASSWORD,
        ExcelOptions.UNPACKED_LIMIT,
        DATE_FORMAT,
        TIMESTAMP_FORMAT,
        ROWS_IN_MEMORY,
        Option.count("fileNum", "Has no effect: a workbook is one file.", 1));
  }

  @Override
  public Step save(Invocation invocation, Saving saving) {
    ExcelOptions.check(invocation);
    String path = invocation.locations().resolve(invocation.path());
    if (!saving.partitionBy().isEmpty()) {
      throw new ScriptException(
          saving.partitionBy().get(0).position(), "a workbook is one file, and has no partitions");
    }
    if (path.toLowerCase(Locale.ROOT).endsWith(".xls")) {
      throw new ScriptException(
          invocation.path().position(),
          "Weir writes .xlsx workbooks, which Excel does not open under the name .xls");
    }
    return Step.of(
            workspace -> {
              WorkbookSave.run(workspace, invocation, saving);
              return Optional.empty();
            })
        .rehearsedBy(workspace -> {
          workspace.rehearseSave(path, Tables.whole(workspace, saving.table()));
          return Optional.empty();
        })
        .needing(Access.Kind.WRITE_PATH, path);
  }
}
