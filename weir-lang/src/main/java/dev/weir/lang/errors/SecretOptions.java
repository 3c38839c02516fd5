package dev.weir.lang.errors;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Masks {@code pass="x"} and {@code password=x} as options, and leaves them alone in SQL. */
final class SecretOptions {
  private static final Pattern LIKE_OPTION =
      Pattern.compile(
          "(?<![\\w.])`?(?:(?<word>(?i:pass|pw))|[\\w.]{0,80}?"
              + Secrets.ANY_NAME
              + ")`?(?<sign>\\s*=\\s*)(?:(?<quote>'''|[\"'])(?!\\$\\{|\\k<quote>)(?<quoted>.+?)(?=\\k<quote>|$)"
              + "|(?!\\$\\{|\\*\\*\\*|(?i:true|false)\\b)(?<bare>[^\\s\"'`\\\\;=][^\\s;]*))",
          Pattern.MULTILINE);

  private static final Pattern STATEMENT_WORD =
      Pattern.compile(
          "(?i)(?<![\\w.`])(?:(select|update|delete|merge|from|join|on|having|when)"
              + "|connect|load|save|run|train|predict|register|include)\\s");

  private static final Pattern CLOSED_TEXT = Pattern.compile("'''.*?'''|\"[^\"]*\"|'[^']*'");

  private SecretOptions() {}

  static String mask(String text) {
    StringBuilder masked = new StringBuilder();
    int copied = 0;
    Matcher found = LIKE_OPTION.matcher(text);
    while (found.find()) {
      if (isOption(text, found)) {
        masked.append(text, copied, found.start(found.group("bare") == null ? "quoted" : "bare"));
        masked.append(Secrets.MASK);
        copied = found.end();
      }
    }
    return masked.append(text, copied, text.length()).toString();
  }

  /** Goes by the last keyword on the line or, if it has none, by how options are usually spelt. */
  private static boolean isOption(String text, Matcher found) {
    String before = text.substring(text.lastIndexOf('\n', found.start()) + 1, found.start());
    return STATEMENT_WORD
        .matcher(CLOSED_TEXT.matcher(before).replaceAll(" "))
        .results()
        .reduce((earlier, later) -> later)
        .map(keyword -> keyword.group(1) == null)
        .orElse(
            found.group("sign").equals("=")
                && (found.group("word") == null || "\"".equals(found.group("quote"))));
  }
}
