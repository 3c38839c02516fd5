package dev.weir.engine.script;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Workspace;
import dev.weir.lang.run.Turn;
import dev.weir.lang.syntax.Script;
import dev.weir.lang.syntax.Statement;
import dev.weir.lang.text.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * The session's tables, functions and connections that a statement names, by what messages call
 * them.
 */
final class Mentioned {
  private static final Pattern WORD = Pattern.compile("`([^`]+)`|[\\p{L}\\p{N}_]+");

  private final Connections connections;
  private final Workspace workspace;
  private final Set<String> words = new HashSet<>();
  private final Set<String> tablesRead = new HashSet<>();
  private final Set<String> functionsCalled = new HashSet<>();
  private final Set<String> connectionsUsed = new HashSet<>();
  private final Optional<String> output;

  Mentioned(
      Statement statement, Turn turn, Step step, Connections connections, Workspace workspace) {
    this.connections = connections;
    this.workspace = workspace;
    List<String> texts = new ArrayList<>(turn.renderer().rendered());
    texts.forEach(text -> words.addAll(wordsOf(text)));
    this.output = StatementParts.outputOf(statement).map(name -> turn.renderer().text(name).text());
    output.ifPresent(texts::remove);
    if (statement instanceof Statement.Sql) {
      tablesRead.addAll(workspace.sql().namesIn(texts.get(0)).orElse(Set.of()));
      functionsCalled.addAll(tablesRead);
      return;
    }
    StatementParts.targetOf(statement)
        .ifPresent(target -> {
          String path = turn.renderer().text(target.path()).text();
          connectionsUsed.add(StringUtils.substringBefore(path, '.'));
          texts.remove(turn.renderer().text(target.kind()).text());
          if (step.access().stream()
              .anyMatch(access -> access.kind().reads() || access.kind().writes())) {
            texts.remove(path);
          }
        });
    if (!(statement instanceof Statement.Connect)) {
      tablesRead.addAll(texts);
    }
    // An option may hold SQL, or a whole script.
    if (statement instanceof Statement.Apply || statement instanceof Statement.Save) {
      for (String code : texts.stream().filter(text -> text.matches("(?s).*[(;].*")).toList()) {
        Set<String> names = namesInCode(code);
        Stream.of(tablesRead, functionsCalled).forEach(used -> used.addAll(names));
        names.forEach(name -> connectionsUsed.add(StringUtils.substringBefore(name, '.')));
      }
    }
  }

  /** Where it cannot be told what a word stands for, it may be any name. */
  private Set<String> namesInCode(String code) {
    Script script = Script.parse(new Source("", code));
    if (!script.syntaxErrors().isEmpty()) {
      return wordsOf(code);
    }
    Set<String> names = new HashSet<>();
    script
        .allStatements()
        .forEach(statement ->
            names.addAll(
                (statement instanceof Statement.Sql sql
                        ? workspace.sql().namesIn(sql.sql().text())
                        : Optional.<Set<String>>empty())
                    .orElseGet(() -> wordsOf(statement.span().text()))));
    return names;
  }

  private static Set<String> wordsOf(String text) {
    return Stream.concat(
            Stream.of(text),
            WORD.matcher(text)
                .results()
                .map(word -> Objects.requireNonNullElse(word.group(1), word.group())))
        .collect(toSet());
  }

  Set<String> words() {
    return words;
  }

  Map<String, Object> inputs() {
    return things(tablesRead, functionsCalled, connectionsUsed);
  }

  /** Returns all that the statement could define, as it is now. */
  Map<String, Object> all() {
    return things(words, words, words);
  }

  Map<String, Object> allButOutput() {
    Set<String> others = Sets.filter(words, word -> !output.equals(Optional.of(word)));
    return things(others, others, others);
  }

  private Map<String, Object> things(
      Set<String> tables, Set<String> functions, Set<String> connected) {
    Map<String, Object> things = new HashMap<>();
    for (String table : tables) {
      if (!table.equalsIgnoreCase("command")) {
        workspace
            .sql()
            .versionOf(table)
            .ifPresent(version -> things.put(called("table", table), version));
      }
    }
    for (String name : functions) {
      workspace
          .functions()
          .find(name)
          .forEach(function -> things.put(called("function", function.name()), function));
    }
    for (String name : connected) {
      connections
          .named(name)
          .forEach((key, connection) -> things.put("connection '" + key + "'", connection));
    }
    return things;
  }

  private static String called(String kind, String name) {
    return kind + " '" + name.toLowerCase(Locale.ROOT) + "'";
  }
}
