package dev.weir.engine.excel;

import dev.weir.engine.core.Invocation;
import dev.weir.engine.runtime.excel.Address;
import dev.weir.engine.runtime.excel.Container;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.text.Rendered;
import java.util.Optional;

/** The options of workbooks that loading and saving share. */
public final class ExcelOptions {
  public static final Option<Boolean> HEADER =
      Option.flag("header", "Whether the table's first row names the columns; required.");

  public static final Option<Address> ADDRESS =
      Option.parsed(
          "dataAddress",
          "Where the table lies: its first cell or its range, with or without a sheet, or a sheet alone.",
          "cells or a sheet, such as B2, 'Q1'!B2:E9 or Sales",
          Address::parse);

  public static final Option<Rendered> SHEET =
      Option.text(
          "sheetName",
          "The sheet. By default a load takes the first that is visible and not empty, and a save names it Sheet1.");

  public static final Option<Rendered> PASSWORD =
      Option.text(Container.PASSWORD, "The password with which the workbook is encrypted.");

  public static final Option<Integer> UNPACKED_LIMIT =
      Option.count(
          Container.UNPACKED_LIMIT,
          "The most that a workbook may unpack to; by default 100 times its size, and at least 64.",
          1);

  private ExcelOptions() {}

  /** Refuses a statement that leaves out the header, or names two sheets. */
  public static void check(Invocation invocation) {
    invocation.required(HEADER);
    String addressed = invocation.options().find(ADDRESS).map(Address::sheet).orElse("");
    Optional<Rendered> named = invocation.options().find(SHEET);
    if (!addressed.isEmpty()
        && named.isPresent()
        && !named.get().text().equalsIgnoreCase(addressed)) {
      throw new ScriptException(
          named.get().position(), "dataAddress names another sheet, '" + addressed + "'");
    }
  }
}
