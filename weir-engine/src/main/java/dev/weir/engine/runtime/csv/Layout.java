package dev.weir.engine.runtime.csv;

import dev.weir.engine.runtime.grid.Cells;
import dev.weir.engine.runtime.grid.Heading;
import dev.weir.engine.runtime.grid.Sample;
import dev.weir.engine.runtime.text.ReadOptions;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the top of a CSV file shows. Every task that reads a range of the file finds it anew.
 *
 * @param linesAbove how many lines stand above the first row of data
 * @param usesReturns whether lines end in CR or CRLF
 */
record Layout(Dialect dialect, Heading heading, long linesAbove, boolean usesReturns) {
  /** Excel may start a file with such a line. */
  private static final Pattern STATED_SEPARATOR = Pattern.compile("sep=(.)[\r\n]");

  private static final Pattern LINE_END = Pattern.compile("\r\n?|\n");

  static Layout of(CsvText text) throws IOException {
    ReadOptions options = text.options();
    String head = text.head();
    Matcher stated = STATED_SEPARATOR.matcher(head);
    boolean statesSeparator = stated.lookingAt();
    int skipped = Math.max(statesSeparator ? 1 : 0, options.findCount("skipFirstNLines").orElse(0));
    Dialect given = Dialect.of(options);
    List<String> candidates =
        options.find("sep", "delimiter").isPresent()
            ? List.of(given.separator())
            : statesSeparator
                ? List.of(stated.group(1))
                : Separators.USUAL.stream()
                    .filter(mark -> mark.equals(",") || skipped > 0 || head.contains(mark))
                    .toList();
    List<Separators.Trial> trials = new ArrayList<>();
    for (String separator : candidates) {
      trials.add(
          new Separators.Trial(separator, sample(text, skipped, given.separatedBy(separator))));
    }
    Separators.Trial chosen =
        trials.size() == 1
            ? trials.get(0)
            : Separators.choose(trials, options, text.line(skipped + 1L));
    Dialect dialect = given.separatedBy(chosen.separator());
    Heading heading = Heading.of(chosen.sample(), options, text::line);
    if (heading.header().filter(Layout::isPadded).isPresent()
        && options.find("ignoreLeadingWhiteSpace").isEmpty()) {
      dialect = dialect.trimmingLeading();
      heading = Heading.of(sample(text, skipped, dialect), options, text::line);
    }
    if (heading.names().isEmpty()) {
      requireSoundQuotes(text, skipped, dialect, Long.MAX_VALUE);
    }
    Matcher lineEnd = LINE_END.matcher(head);
    return new Layout(
        dialect,
        heading,
        heading.lastRow().map(Layout::lastLineOf).orElse((long) skipped),
        lineEnd.find() && lineEnd.group().startsWith("\r"));
  }

  /** A header such as "a, b, c" shows that the blank after each separator is not data. */
  private static boolean isPadded(Sample.Line header) {
    return header.extent() > 1
        && header.values().subList(1, header.extent()).stream()
            .allMatch(name -> name.startsWith(" "))
        && !header.values().get(0).startsWith(" ");
  }

  private static long lastLineOf(Sample.Line row) {
    return row.number()
        + row.values().stream().flatMap(value -> LINE_END.matcher(value).results()).count();
  }

  /** Ends at a broken quote, which may only mean that this is not the file's separator. */
  private static Sample sample(CsvText text, int skipped, Dialect dialect) throws IOException {
    Sample.Builder sample = new Sample.Builder();
    try (Reader start = text.after(skipped, dialect)) {
      CsvRecords records = new CsvRecords(start, dialect, false);
      Cells row = new Cells();
      while (sample.wantsMore() && records.next(row)) {
        sample.add(skipped + records.line(), row);
      }
      return sample.build();
    } catch (CsvRecords.BrokenQuoteException broken) {
      return sample.build();
    }
  }

  /** Reads on from some lines down to a line, and reports the first broken quote on the way. */
  static void requireSoundQuotes(CsvText text, long skipped, Dialect dialect, long lastLine)
      throws IOException {
    try (Reader start = text.after(skipped, dialect)) {
      CsvRecords records = new CsvRecords(start, dialect, false);
      Cells row = new Cells();
      try {
        boolean more = true;
        while (more && skipped + records.line() < lastLine) {
          more = records.next(row);
        }
      } catch (CsvRecords.BrokenQuoteException broken) {
        throw broken.complaint().at(text.line(skipped + records.line()));
      }
    }
  }
}
