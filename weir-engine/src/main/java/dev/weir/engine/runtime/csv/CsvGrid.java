package dev.weir.engine.runtime.csv;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.runtime.grid.Cells;
import dev.weir.engine.runtime.grid.Complaint;
import dev.weir.engine.runtime.grid.Grid;
import dev.weir.engine.runtime.grid.Heading;
import dev.weir.engine.runtime.grid.Sample;
import dev.weir.engine.runtime.text.Place;
import dev.weir.engine.runtime.text.ReadOptions;
import dev.weir.engine.runtime.text.TextInput;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.Serializable;
import java.io.UncheckedIOException;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The rows of a CSV input, or of a range of one. */
final class CsvGrid implements Grid {
  private final CsvText text;
  private final Layout layout;
  private final Closeable source;
  private @Nullable CsvBytes quick;
  private @Nullable CsvRecords records;
  private long linesBeforeRecords;

  private final boolean isRange;

  private final boolean reachesEnd;
  private final Lines lines;

  /** Turns a line of the range into one of the file. A survey sends it back to the driver. */
  private static final class Lines implements Serializable {
    private final CsvText text;
    private final long offset;

    /** The lines before the offset; negative until they are counted. */
    private long before;

    Lines(CsvText text, long offset, long before) {
      this.text = text;
      this.offset = offset;
      this.before = before;
    }

    long inFile(long line) {
      before = before >= 0 ? before : text.input().linesBefore(offset);
      return before + line;
    }

    Place place(long line) {
      return (reason, advice) -> text.input().badLine(inFile(line), reason, advice);
    }
  }

  CsvGrid(CsvText text) throws IOException {
    TextInput input = text.input();
    this.text = text;
    this.layout = Layout.of(text);
    boolean splitsBytes = layout.dialect().splitsBytes(text.options());
    this.isRange = !input.isWhole() && layout.dialect().readsRanges(text.options().charset());
    if (!isRange && !splitsBytes) {
      // The layout can rule out ranges after they were planned. The first then takes the whole
      // file.
      Reader characters =
          input.start() == 0
              ? text.after(layout.linesAbove(), layout.dialect())
              : Reader.nullReader();
      this.reachesEnd = true;
      this.source = characters;
      this.lines = new Lines(text, 0, layout.linesAbove());
      this.records = recordsIn(characters);
    } else {
      long top = text.bytesOf(layout.linesAbove());
      long from = recordStart(input.start(), top);
      long to = recordStart(input.end(), top);

      if (from > to) {
        // Only a broken quote does this, and the next range could then start past it unawares.
        Layout.requireSoundQuotes(text, layout.linesAbove(), layout.dialect(), Long.MAX_VALUE);
        throw CsvRecords.FIELD_TOO_LONG.at(new Lines(text, to, -1).place(0));
      }
      this.reachesEnd = to == Long.MAX_VALUE;
      InputStream bytes = text.between(from, to);
      this.source = bytes;
      this.lines = new Lines(text, from, from == top ? layout.linesAbove() : -1);
      if (splitsBytes) {
        this.quick = new CsvBytes(bytes, layout.dialect(), layout.usesReturns());
      } else {
        this.records = recordsIn(text.decoding(bytes));
      }
    }
  }

  private CsvRecords recordsIn(Reader characters) {
    return new CsvRecords(characters, layout.dialect(), layout.usesReturns());
  }

  /** Returns the line on which the latest record starts, counted from the start of the range. */
  private long line() {
    return records != null ? linesBeforeRecords + records.line() : requireNonNull(quick).line();
  }

  private long recordStart(long near, long top) throws IOException {
    return near <= top || near == Long.MAX_VALUE
        ? Math.max(near, top)
        : RecordStarts.after(near, text.input(), layout.dialect());
  }

  @Override
  public Heading heading() {
    return layout.heading();
  }

  @Override
  public boolean next(Cells row) {
    try {
      if (records == null && quick != null) {
        if (quick.next(row)) {
          return true;
        }
        if (!quick.isDone()) {
          linesBeforeRecords = quick.linesRead();
          records = recordsIn(text.decoding(quick.rest()));
        }
      }
      return records != null && records.next(row);
    } catch (IOException | UncheckedIOException failure) {
      throw text.input().unreadable(failure, text.options().charset());
    } catch (CsvRecords.BrokenQuoteException broken) {
      requireSoundQuotesDownTo(Long.MAX_VALUE);
      throw (isRange ? CsvRecords.FIELD_TOO_LONG : broken.complaint()).at(place());
    }
  }

  /**
   * After a broken quote a range may start or end inside a field, and would blame the wrong row.
   */
  private void requireSoundQuotesDownTo(long line) {
    try {
      if (isRange) {
        Layout.requireSoundQuotes(text, layout.linesAbove(), layout.dialect(), line);
      }
    } catch (IOException | UncheckedIOException failure) {
      throw text.input().unreadable(failure, text.options().charset());
    }
  }

  @Override
  public Place place() {
    return lines.place(line());
  }

  @Override
  public Place headingPlace() {
    return text.line(heading().header().map(Sample.Line::number).orElse(layout.linesAbove() + 1));
  }

  @Override
  public boolean reachesEnd() {
    return reachesEnd;
  }

  /**
   * Where the comma is the decimal mark, programs separate by something else. Weir saves points.
   */
  @Override
  public boolean suggestsDecimalPoint() {
    return layout.dialect().separator().equals(",") || CsvReader.isSaved(text.input());
  }

  @Override
  public String textOf(Cells row) {
    return String.join(layout.dialect().separator(), row.values());
  }

  @Override
  public Complaint wrongWidth(Cells row, int width) {
    if (!text.options().diverts()) {
      requireSoundQuotesDownTo(lines.inFile(line()));
    }
    return new Complaint(
        "this row has %d %s where %d %s expected"
            .formatted(
                row.count(),
                row.count() == 1 ? "field" : "fields",
                width,
                width == 1 ? "is" : "are"),
        adviceOnWidth(row, width));
  }

  private String adviceOnWidth(Cells row, int width) {
    if (width == 1) {
      return "if a title stands at the top, skipFirstNLines=\"N\" leaves out its N lines; if the file has one column, name a sep that it does not hold";
    }
    if (row.values().stream().anyMatch(field -> field.matches("(?s) +\".*"))) {
      return "a quote counts only at the very start of a field; ignoreLeadingWhiteSpace=\"true\" allows blanks before it";
    }
    return (row.count() == 1 ? "skipLastNLines=\"N\" leaves out a footer of N lines; " : "")
        + ReadOptions.LENIENT_ADVICE;
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(source);
  }
}
