package dev.weir.lang.text;

import java.util.BitSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the ends of the quoted and commented parts of a text, by SQL's rules. */
public final class SqlLexicon {
  /** Returned for a quote or comment that the text never closes. */
  public static final int UNCLOSED = -1;

  /** A reference such as <code>${date.toString("yyyy")}</code>, whose quotes close no string. */
  private static final Pattern REFERENCE =
      Pattern.compile(
          "\\$!?\\{[\\p{L}_][\\p{L}\\p{N}_.-]*+"
              + "(?:\\((?:\"[^\"\\n]*+\"|'[^'\\n]*+'|[\\p{L}\\p{N}_$.,()\\[\\] +*/%-]|(?<=\\$)\\{[^}\\n]*+})*+)?}");

  private SqlLexicon() {}

  public static boolean isNameCharacter(char character) {
    return character == '_' || Character.isLetterOrDigit(character);
  }

  public static boolean isQuote(char character) {
    return character == '"' || character == '\'' || character == '`';
  }

  /**
   * Returns the end of the braced reference at {@code start}, or {@code start} if none is there.
   */
  public static int endOfReference(String text, int start) {
    if (text.charAt(start) != '$') {
      return start;
    }
    Matcher reference = REFERENCE.matcher(text).region(start, text.length());
    return reference.lookingAt() ? reference.end() : start;
  }

  /** Returns the offset after the quote that closes the one at {@code start}. */
  public static int endOfQuoted(String text, int start) {
    char quote = text.charAt(start);
    boolean hasEscapes = quote != '`' && !isRawString(text, start);
    int at = start + 1;
    while (at < text.length()) {
      char character = text.charAt(at);
      if (character == quote) {
        return at + 1;
      }
      at = character == '\\' && hasEscapes ? at + 2 : Math.max(at + 1, endOfReference(text, at));
    }
    return UNCLOSED;
  }

  private static boolean isRawString(String text, int quote) {
    return text.regionMatches(true, quote - 1, "r", 0, 1)
        && (quote == 1 || !isNameCharacter(text.charAt(quote - 2)));
  }

  /** Tells whether a comment starts here. A hint is not a comment. */
  public static boolean startsComment(String text, int at) {
    return text.startsWith("--", at) || (text.startsWith("/*", at) && !text.startsWith("/*+", at));
  }

  /**
   * Returns the offset after the comment at {@code start}. Block comments nest as in Spark, but
   * never across a semicolon: a commented-out statement may hold a path such as "logs/*.csv".
   */
  public static int endOfComment(String text, int start) {
    if (text.startsWith("--", start)) {
      int lineEnd = text.indexOf('\n', start);
      return lineEnd < 0 ? text.length() : lineEnd;
    }
    int depth = 0;
    int at = start;
    while (at < text.length() && text.charAt(at) != ';') {
      int step = text.startsWith("/*", at) ? 1 : text.startsWith("*/", at) ? -1 : 0;
      depth += step;
      at += step == 0 ? 1 : 2;
      if (depth == 0) {
        return at;
      }
    }
    int close = text.indexOf("*/", start + 2);
    return close < 0 ? UNCLOSED : close + 2;
  }

  /**
   * Returns the offsets from {@code start} up to {@code end} that lie in comments, less {@code
   * start}.
   */
  public static BitSet comments(String text, int start, int end) {
    BitSet comments = new BitSet();
    int at = start;
    while (at != UNCLOSED && at < end) {
      if (isQuote(text.charAt(at))) {
        at = endOfQuoted(text, at);
      } else if (startsComment(text, at)) {
        int after = endOfComment(text, at);
        if (after != UNCLOSED) {
          comments.set(at - start, Math.min(after, end) - start);
        }
        at = after;
      } else {
        at = Math.max(at + 1, endOfReference(text, at));
      }
    }
    return comments;
  }
}
