package dev.weir.engine.runtime.excel;

import java.io.IOException;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** A workbook cannot be read as a whole. Whoever catches this knows its name. */
public final class WorkbookException extends IOException {
  private final String advice;

  WorkbookException(String reason, String advice) {
    super(reason);
    this.advice = advice;
  }

  /** Explains what a library threw, unless one of these lies behind it. */
  static WorkbookException damaged(Exception failure) {
    WorkbookException known = ExceptionUtils.throwableOfType(failure, WorkbookException.class);
    if (known != null) {
      return known;
    }
    String detail =
        String.valueOf(ExceptionUtils.getRootCause(failure).getMessage())
            .lines()
            .findFirst()
            .orElse("");
    WorkbookException damaged =
        new WorkbookException(
            "this is no workbook, or a damaged one: " + detail, "Weir reads .xlsx, .xlsm and .xls");
    damaged.initCause(failure);
    return damaged;
  }

  public String advice() {
    return advice;
  }
}
