package dev.weir.engine.runtime.csv;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.weir.engine.runtime.grid.Sample;
import dev.weir.engine.runtime.text.BadDataException;
import dev.weir.engine.runtime.text.Place;
import dev.weir.engine.runtime.text.ReadOptions;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;

/** Finds the separator of a file whose options state none, or says why it cannot be known. */
final class Separators {
  /** The comma comes first, and is the answer when nothing speaks for another. */
  static final List<String> USUAL = List.of(",", ";", "\t", "|");

  private static final Pattern BARE_COMMA = Pattern.compile(",(?! )");
  private static final Pattern DECIMAL_COMMA = Pattern.compile("[^,]*|[-\\d. ]+,\\d+");

  /** How a file's first rows look under one separator. */
  record Trial(String separator, Sample sample) {
    /** Returns the most frequent width of the rows that it splits at all, or else 1. */
    int width() {
      return sample.rows().stream()
          .filter(row -> row.width() > 1)
          .collect(groupingBy(Sample.Line::width, counting()))
          .entrySet()
          .stream()
          .max(
              Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
          .map(Map.Entry::getKey)
          .orElse(1);
    }

    int evenRows() {
      int width = width();
      return width == 1
          ? 0
          : (int) sample.rows().stream().filter(row -> row.width() == width).count();
    }

    boolean isEven() {
      return evenRows() > 0 && evenRows() == sample.rows().size();
    }

    /** Tells whether it splits the first row, or else most of what lies below a title. */
    boolean splitsHeader() {
      long belowTitle = sample.rows().stream().dropWhile(row -> row.width() == 1).count();
      return evenRows() > 0
          && (belowTitle == sample.rows().size()
              || (evenRows() > 1 && 2L * evenRows() >= belowTitle));
    }

    /** Tells whether each comma has a blank after it, as in "Smith, John". */
    boolean hasOnlyCommasOfProse() {
      return sample.rows().stream()
          .flatMap(row -> row.values().stream())
          .noneMatch(BARE_COMMA.asPredicate());
    }

    boolean hasOnlyDecimalCommas() {
      return sample.rows().stream()
          .flatMap(row -> row.values().stream())
          .allMatch(DECIMAL_COMMA.asMatchPredicate());
    }
  }

  private Separators() {}

  /** Picks among trials, the first of which is the comma's. */
  static Trial choose(List<Trial> trials, ReadOptions options, Place start) {
    return options.hasHeader() ? withHeader(trials, start) : withoutHeader(trials, options, start);
  }

  private static Trial withHeader(List<Trial> trials, Place start) {
    Trial comma = trials.get(0);
    Comparator<Trial> byFit =
        Comparator.comparingInt(Trial::evenRows).thenComparingInt(Trial::width);
    List<Trial> ranked =
        Stream.concat(Stream.of(comma), trials.stream().skip(1).filter(Trial::splitsHeader))
            .sorted(byFit.reversed())
            .toList();
    if (ranked.size() > 1 && byFit.compare(ranked.get(0), ranked.get(1)) == 0) {
      throw unclear(ranked.get(1), ranked.get(0), start);
    }
    // More commas than tabs in a row do not make them the separator.
    if (ranked.size() > 1 && ranked.get(0).equals(comma) && ranked.get(1).isEven()) {
      if (!ranked.get(1).hasOnlyCommasOfProse()) {
        throw unclear(ranked.get(1), comma, start);
      }
      return ranked.get(1);
    }
    return ranked.get(0);
  }

  /** With no header, rows of "a;b" may as well be one column. */
  private static Trial withoutHeader(List<Trial> trials, ReadOptions options, Place start) {
    Trial comma = trials.get(0);
    int stated = options.findCount(ReadOptions.SCHEMA_GIVEN).orElse(0);
    for (Trial other : trials.subList(1, trials.size())) {
      if (!other.isEven()
          || (comma.isEven() && !other.hasOnlyDecimalCommas() && !other.hasOnlyCommasOfProse())
          || (stated == 1 && comma.width() == 1)) {
        continue;
      }
      boolean fitsSchema = other.width() == stated && !(comma.isEven() && comma.width() == stated);
      if (fitsSchema || other.separator().equals("\t")) {
        return other;
      }
      throw unclear(other, comma, start);
    }
    return comma;
  }

  private static BadDataException unclear(Trial one, Trial other, Place start) {
    String shown = StringEscapeUtils.escapeJava(one.separator());
    return start.bad(
        "every row holds '%s', which may or may not be the separator".formatted(shown),
        "settle it with sep=\"%s\" or sep=\"%s\""
            .formatted(shown, StringEscapeUtils.escapeJava(other.separator())));
  }
}
