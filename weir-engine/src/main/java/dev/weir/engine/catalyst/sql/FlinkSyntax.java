package dev.weir.engine.catalyst.sql;

import static java.util.stream.Collectors.toSet;

import dev.weir.engine.runtime.stream.Windows;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;

/**
 * Respells the pieces of Flink SQL that Spark's grammar lacks: the {@code TABLE( )} around a call,
 * a window's {@code TABLE t}, and a session's {@code PARTITION BY}. The text keeps its length, so
 * that every position stays true.
 */
public final class FlinkSyntax {
  private static final Pattern MAY_OCCUR =
      Pattern.compile("(?i)\\b(table|tumble|hop|cumulate|session)\\s*\\(");
  private static final Set<String> WINDOWS =
      Stream.of(Windows.Kind.values()).map(Enum::name).collect(toSet());

  private enum Parenthesis {
    WRAPPER,
    SESSION,
    OTHER
  }

  private FlinkSyntax() {}

  public static String forSpark(String sql) {
    if (!MAY_OCCUR.matcher(sql).find()) {
      return sql;
    }
    int[] text = sql.codePoints().toArray();
    SqlBaseLexer lexer =
        new SqlBaseLexer(
            CharStreams.fromString(
                new String(
                    IntStream.of(text).map(Character::toUpperCase).toArray(), 0, text.length)));
    lexer.removeErrorListeners();
    List<? extends Token> tokens =
        lexer.getAllTokens().stream()
            .filter(token -> token.getChannel() == Token.DEFAULT_CHANNEL)
            .toList();
    IntFunction<String> word =
        index -> index >= 0 && index < tokens.size() ? tokens.get(index).getText() : "";
    IntConsumer blank =
        index ->
            Arrays.fill(
                text, tokens.get(index).getStartIndex(), tokens.get(index).getStopIndex() + 1, ' ');
    Deque<Parenthesis> open = new ArrayDeque<>();
    for (int index = 0; index < tokens.size(); index++) {
      if (word.apply(index).equals("(")) {
        boolean wraps =
            word.apply(index - 1).equals("TABLE")
                && (word.apply(index - 2).equals("LATERAL")
                    || (WINDOWS.contains(word.apply(index + 1))
                        && word.apply(index + 2).equals("(")));
        open.push(
            wraps
                ? Parenthesis.WRAPPER
                : word.apply(index - 1).equals("SESSION")
                    ? Parenthesis.SESSION
                    : Parenthesis.OTHER);
        if (wraps) {
          IntStream.of(index - 1, index).forEach(blank);
        }
      } else if (word.apply(index).equals(")") && open.poll() == Parenthesis.WRAPPER) {
        blank.accept(index);
      } else if (word.apply(index).equals("TABLE")
          && word.apply(index - 1).equals("(")
          && WINDOWS.contains(word.apply(index - 2))
          && !Set.of("(", ",", ")").contains(word.apply(index + 1))) {
        blank.accept(index);
      } else if (open.peek() == Parenthesis.SESSION
          && word.apply(index).equals("PARTITION")
          && word.apply(index + 1).equals("BY")) {
        IntStream.of(index, index + 1).forEach(blank);
        text[tokens.get(index).getStartIndex()] = ',';
      }
    }
    return new String(text, 0, text.length);
  }
}
