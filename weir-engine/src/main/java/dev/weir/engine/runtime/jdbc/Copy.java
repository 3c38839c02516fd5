package dev.weir.engine.runtime.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyIn;

/**
 * Sends rows in the text format of PostgreSQL's COPY, which serves every type. The server parses
 * one part while the next is being written.
 */
final class Copy {
  private static final int PART_CHARACTERS = 64 << 10;

  private Copy() {}

  static void send(CopyIn copy, Values rows) throws SQLException {
    try {
      StringBuilder part = new StringBuilder();
      while (rows.next()) {
        for (int column = 0; column < rows.width(); column++) {
          append(part, rows.get(column));
          part.append(column == rows.width() - 1 ? '\n' : '\t');
        }
        if (part.length() >= PART_CHARACTERS) {
          flush(part, copy);
        }
      }
      flush(part, copy);
      copy.endCopy();
    } finally {
      if (copy.isActive()) {
        copy.cancelCopy();
      }
    }
  }

  private static void flush(StringBuilder part, CopyIn copy) throws SQLException {
    byte[] bytes = part.toString().getBytes(UTF_8);
    copy.writeToCopy(bytes, 0, bytes.length);
    part.setLength(0);
  }

  private static void append(StringBuilder part, @Nullable Object value) {
    if (value == null) {
      part.append("\\N");
    } else if (value instanceof Long whole) {
      part.append(whole.longValue());
    } else if (value instanceof Double number) {
      part.append(number.doubleValue());
    } else if (value instanceof OffsetDateTime time && hasFourDigitYear(time.toLocalDate())) {
      appendTime(part, time.toLocalDateTime());
      part.append(time.getOffset().getId());
    } else if (value instanceof LocalDateTime time && hasFourDigitYear(time.toLocalDate())) {
      appendTime(part, time);
    } else {
      appendEscaped(part, PostgresText.of(value));
    }
  }

  private static boolean hasFourDigitYear(LocalDate date) {
    return date.getYear() >= 1000 && date.getYear() <= 9999;
  }

  /** {@code toString} builds four strings on the way. */
  private static void appendTime(StringBuilder part, LocalDateTime time) {
    part.append(time.getYear());
    appendTwoDigits(part, '-', time.getMonthValue());
    appendTwoDigits(part, '-', time.getDayOfMonth());
    appendTwoDigits(part, ' ', time.getHour());
    appendTwoDigits(part, ':', time.getMinute());
    appendTwoDigits(part, ':', time.getSecond());
    int nanos = time.getNano();
    if (nanos != 0) {
      // The leading 1 keeps the fraction's zeros, and gives way to the point.
      int point = part.length();
      part.append(1_000_000_000 + nanos).setCharAt(point, '.');
    }
  }

  private static void appendTwoDigits(StringBuilder part, char before, int number) {
    part.append(before).append((char) ('0' + number / 10)).append((char) ('0' + number % 10));
  }

  private static void appendEscaped(StringBuilder part, String text) {
    int done = 0;
    for (int at = 0; at < text.length(); at++) {
      char next = text.charAt(at);
      if (next == '\\' || next == '\t' || next == '\n' || next == '\r') {
        part.append(text, done, at).append('\\');
        part.append(next == '\t' ? 't' : next == '\n' ? 'n' : next == '\r' ? 'r' : '\\');
        done = at + 1;
      }
    }
    part.append(done == 0 ? text : text.substring(done));
  }
}
