package dev.weir.engine.functions.compile;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Source to compile.
 *
 * @param bareEntry whether the function may be a {@code def} outside any class
 */
public record CodeUnit(Language language, String text, boolean bareEntry) {
  private static final Pattern PACKAGE_LINE =
      Pattern.compile(
          "\\G(?:\\s|//[^\\n]*+|/\\*(?s:.*?)\\*/)*+(package\\s+(?!object\\b)[\\w.]+[ \\t]*;?)(?![\\w.]|\\s*\\{)");

  /** Returns the text with its {@code package} lines blanked out, since Weir gives it its own. */
  String withoutPackage() {
    return PACKAGE_LINE
        .matcher(text)
        .replaceAll(line ->
            Matcher.quoteReplacement(
                text.substring(line.start(), line.start(1)) + blanked(line.group(1))));
  }

  /** Returns text of the same length and lines, so that every position stays true. */
  static String blanked(String text) {
    char[] characters = text.toCharArray();
    for (int index = 0; index < characters.length; index++) {
      characters[index] = characters[index] == '\n' ? '\n' : ' ';
    }
    return new String(characters);
  }
}
