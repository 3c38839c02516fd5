package dev.weir.engine.runtime.csv;

import com.google.common.base.Throwables;
import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.RecordType;
import dev.weir.engine.runtime.grid.Cells;
import dev.weir.engine.runtime.grid.Complaint;
import java.io.Reader;
import java.util.Iterator;

/** Splits text into records with FastCSV, whose fields go from its buffer straight into cells. */
final class CsvRecords extends CsvCallbackHandler<Cells> {
  /** The quoting is broken, so that there is no telling where the record ends. */
  static final class BrokenQuoteException extends Exception {
    private final transient Complaint complaint;

    private BrokenQuoteException(Complaint complaint) {
      super(complaint.reason());
      this.complaint = complaint;
    }

    Complaint complaint() {
      return complaint;
    }
  }

  static final Complaint FIELD_TOO_LONG =
      new Complaint(
          "a field in this row is longer than the limit of %d MB"
              .formatted(Dialect.LONGEST_FIELD >> 20),
          "does a quote open here that is never closed?");

  private final boolean trimsLeading;
  private final boolean trimsTrailing;
  private final boolean foldsReturns;
  private final Iterator<Cells> parser;
  private Cells row = new Cells();
  private RecordType type = RecordType.DATA;
  private long line;

  /**
   * Starts before the first record.
   *
   * @param foldsReturns whether a CR or CRLF inside quotes is only how the file writes a line feed
   */
  CsvRecords(Reader text, Dialect dialect, boolean foldsReturns) {
    this.trimsLeading = dialect.trimsLeading();
    this.trimsTrailing = dialect.trimsTrailing();
    this.foldsReturns = foldsReturns;
    this.parser = dialect.parser().build(this, text).iterator();
  }

  /** Takes a text that is short, for which the parser needs no buffer of its own. */
  CsvRecords(String text, Dialect dialect) {
    this.trimsLeading = dialect.trimsLeading();
    this.trimsTrailing = dialect.trimsTrailing();
    this.foldsReturns = false;
    this.parser = dialect.parser().build(this, text).iterator();
  }

  /** Fills in the next record, or returns false at the end. */
  boolean next(Cells into) throws BrokenQuoteException {
    row = into;
    try {
      return parser.hasNext() && parser.next() != null;
    } catch (CsvParseException failure) {
      if (failure.getCause() != null) {
        Throwables.throwIfUnchecked(failure.getCause());
      }
      throw new BrokenQuoteException(explain(String.valueOf(failure.getMessage())));
    }
  }

  private static Complaint explain(String parsersMessage) {
    if (parsersMessage.startsWith("Unclosed")) {
      return new Complaint(
          "a quote is never closed",
          "it opens in this row; a quote inside a quoted field is written twice");
    }
    return parsersMessage.startsWith("Unexpected character")
        ? new Complaint(
            "a quoted field in this row is not closed, or holds a quote that is not doubled",
            "escape=\"\\\\\" reads quotes escaped by a backslash, and quote=\"\" reads quotes as plain text")
        : FIELD_TOO_LONG;
  }

  /** Returns the line on which the latest record starts, counted from the start of the text. */
  long line() {
    return line;
  }

  @Override
  protected void beginRecord(long startingLine) {
    line = startingLine;
    type = RecordType.DATA;
    row.clear();
  }

  @Override
  protected void addField(char[] buffer, int offset, int length, boolean quoted) {
    if (quoted) {
      row.markDeliberate();
      row.add(
          buffer, offset, foldsReturns ? fold(buffer, offset, length) : length, Cells.Kind.WRITTEN);
      return;
    }
    int from = offset;
    int to = offset + length;
    while (trimsLeading && from < to && buffer[from] <= ' ') {
      from++;
    }
    while (trimsTrailing && from < to && buffer[to - 1] <= ' ') {
      to--;
    }
    row.add(buffer, from, to - from, from == to ? Cells.Kind.ABSENT : Cells.Kind.WRITTEN);
  }

  /** Returns the new length. */
  private static int fold(char[] buffer, int offset, int length) {
    int kept = offset;
    char previous = 0;
    for (int at = offset; at < offset + length; at++) {
      char character = buffer[at];
      if (character != '\n' || previous != '\r') {
        buffer[kept++] = character == '\r' ? '\n' : character;
      }
      previous = character;
    }
    return kept - offset;
  }

  @Override
  protected void setComment(char[] buffer, int offset, int length) {
    type = RecordType.COMMENT;
  }

  @Override
  protected void setEmpty() {
    row.padTo(1);
  }

  @Override
  protected RecordType getRecordType() {
    return type;
  }

  @Override
  protected int getFieldCount() {
    return row.count();
  }

  @Override
  protected Cells buildRecord() {
    return row;
  }
}
