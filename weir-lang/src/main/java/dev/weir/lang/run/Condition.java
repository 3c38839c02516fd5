package dev.weir.lang.run;

import static java.util.stream.Collectors.toSet;

import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.template.Mentions;
import dev.weir.lang.template.Renderer;
import dev.weir.lang.template.Text;
import dev.weir.lang.text.Rendered;
import dev.weir.lang.text.Span;
import dev.weir.lang.text.SqlLexicon;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Evaluates the text after {@code !if}: any number of {@code select ... as :name;} parts, then a
 * SQL expression. A {@code :name} enters the SQL as a literal, so no value can change the query.
 */
public final class Condition {
  /** Right after a name or bracket, a colon is SQL's own, as in {@code x::int}. */
  private static final Pattern NAME =
      Pattern.compile("(?<![\\p{L}\\p{N}_:`)\\]])((?i:as)\\s*)?:([\\p{L}_][\\p{L}\\p{N}_]*)");

  private static final Pattern PART = Pattern.compile("[^;\\s][^;]*");

  private final ScriptNames names;

  Condition(ScriptNames names) {
    this.names = names;
  }

  /** Returns SQL that is true where an expression holds; in it, {@code :name} is a column. */
  public static Rendered onColumns(String before, Rendered expression) {
    return asTruth(before, replace(expression, use -> "`" + use.group(2) + "`"));
  }

  /** Returns the variables that a condition, as written, may read. */
  static Set<String> mentions(Span condition) {
    return Stream.concat(
            Mentions.in(condition.text()).stream(),
            NAME.matcher(condition.text()).results().map(name -> name.group(2)))
        .collect(toSet());
  }

  /** Returns "name is 'value'" for each variable that a condition reads. */
  List<String> valuesIn(Rendered text) {
    Set<String> made = madeIn(text);
    Renderer renderer = new Renderer(names);
    return uses(text).stream()
        .filter(use -> !made.contains(use.group(2)))
        .map(use -> text.part(use.start(2), use.end(2)))
        .map(name -> ":" + name + " is " + renderer.variableAsLiteral(name))
        .distinct()
        .toList();
  }

  /** Defines the condition's variables, and returns empty if its outcome is not known yet. */
  Optional<Boolean> holds(Rendered text) {
    return outcome(text, sql -> asTruth("select ", sql)).map(Boolean::parseBoolean);
  }

  Optional<String> valueOf(Rendered text) {
    return outcome(text, sql -> wrapped("select (", sql, "\n)"));
  }

  private Optional<String> outcome(Rendered text, UnaryOperator<Rendered> asQuery) {
    // If a part fails, a check goes on, and should not also report every use of its variables.
    Set<String> unknownSoFar = new HashSet<>(madeIn(text));
    try {
      return text.isKnown() ? evaluate(text, asQuery, unknownSoFar) : Optional.empty();
    } finally {
      unknownSoFar.forEach(name -> names.variables().set(name, Text.unknown(), Scope.REQUEST));
    }
  }

  private Optional<String> evaluate(
      Rendered text, UnaryOperator<Rendered> asQuery, Set<String> unknownSoFar) {
    List<Rendered> parts =
        PART.matcher(outsideQuotes(text))
            .results()
            .map(part -> text.part(part.start(), part.end()))
            .toList();
    if (parts.isEmpty() || !madeIn(parts.getLast()).isEmpty()) {
      throw new ScriptException(
          text.positionOf(text.text().stripTrailing().length()), "expected a condition here");
    }
    for (Rendered part : parts.subList(0, parts.size() - 1)) {
      define(part);
      unknownSoFar.removeAll(madeIn(part));
    }
    return row(parts.getLast(), asQuery).map(row -> row.get(0).text());
  }

  private void define(Rendered part) {
    Set<String> made = madeIn(part);
    if (made.isEmpty()) {
      throw new ScriptException(
          part.position(),
          "only the last part of a condition is tested",
          "a part before a ';' makes variables, as in: select count(*) as :n from t;");
    }
    List<Backend.Cell> row = row(part, sql -> sql).orElse(List.of());
    for (String name : made) {
      Optional<Backend.Cell> cell =
          row.stream().filter(each -> each.column().equals(":" + name)).findFirst();
      if (cell.isEmpty() && !row.isEmpty()) {
        throw new ScriptException(part.position(), "this query gives no column :" + name);
      }
      cell.ifPresent(known -> names.environment().secrets().addIfNamedLikeOne(name, known.text()));
      Text value =
          cell.map(known -> Text.ofTyped(known.text(), known.literal())).orElseGet(Text::unknown);
      names.variables().set(name, value, Scope.REQUEST);
    }
  }

  private Optional<List<Backend.Cell>> row(Rendered part, UnaryOperator<Rendered> asQuery) {
    Renderer renderer = new Renderer(names);
    Map<String, Integer> madeAt = new HashMap<>();
    for (MatchResult use : uses(part)) {
      if (use.group(1) != null) {
        madeAt.putIfAbsent(use.group(2), use.start());
      }
    }
    Rendered query =
        asQuery.apply(
            replace(
                part,
                use ->
                    use.start() >= madeAt.getOrDefault(use.group(2), Integer.MAX_VALUE)
                        ? "`:" + use.group(2) + "`"
                        : renderer.variableAsLiteral(part.part(use.start(2), use.end(2)))));
    names.backend().checkQuery(query);
    return renderer.isAllKnown() ? names.backend().onlyRow(query) : Optional.empty();
  }

  private static Rendered asTruth(String before, Rendered expression) {
    return wrapped(before + "coalesce(cast((", expression, "\n) as boolean), false)");
  }

  private static Rendered wrapped(String before, Rendered expression, String after) {
    int length = expression.text().length();
    return new Rendered.Builder(expression.position())
        .computed(before, expression.positionOf(0))
        .part(expression, 0, length)
        .computed(after, expression.positionOf(length))
        .build();
  }

  private static Set<String> madeIn(Rendered sql) {
    return uses(sql).stream()
        .filter(use -> use.group(1) != null)
        .map(use -> use.group(2))
        .collect(toSet());
  }

  private static Rendered replace(Rendered sql, Function<MatchResult, String> replacement) {
    Rendered.Builder out = new Rendered.Builder(sql.position());
    int from = 0;
    for (MatchResult use : uses(sql)) {
      int colon = use.start(2) - 1;
      out.part(sql, from, colon).computed(replacement.apply(use), sql.positionOf(colon));
      from = use.end();
    }
    return out.part(sql, from, sql.text().length()).build();
  }

  private static List<MatchResult> uses(Rendered sql) {
    return NAME.matcher(outsideQuotes(sql)).results().toList();
  }

  /** Returns text of the same length in which nothing quoted can be taken for a name or an end. */
  private static String outsideQuotes(Rendered sql) {
    String text = sql.text();
    char[] blanked = text.toCharArray();
    int at = 0;
    while (at < text.length()) {
      int end = at + 1;
      if (SqlLexicon.isQuote(text.charAt(at))) {
        int closed = SqlLexicon.endOfQuoted(text, at);
        end = closed == SqlLexicon.UNCLOSED ? text.length() : closed;
        Arrays.fill(blanked, at, end, '`');
      }
      at = end;
    }
    return new String(blanked);
  }
}
