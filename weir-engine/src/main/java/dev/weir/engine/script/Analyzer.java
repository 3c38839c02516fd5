package dev.weir.engine.script;

import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.run.Backend;
import dev.weir.lang.run.Computation;
import dev.weir.lang.run.Turn;
import dev.weir.lang.syntax.Statement;
import dev.weir.lang.template.Renderer;
import dev.weir.lang.template.Text;
import dev.weir.lang.text.Rendered;
import dev.weir.lang.text.Span;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;

/**
 * Lists a script's statements by their parts, as Byzer's workflow editor reads them. It runs
 * nothing.
 */
final class Analyzer implements Backend {
  private final Backend checker;
  private final List<Map<String, Object>> statements = new ArrayList<>();

  Analyzer(ScriptContext script) {
    this.checker = new Checker(script, Checker.Purpose.CHECK);
  }

  List<Map<String, Object>> statements() {
    return statements;
  }

  @Override
  public void step(Statement statement, Runnable work) {
    if (statement instanceof Statement.SetVariable set) {
      Map<String, String> options = options(set.options(), Span::text);
      add(
          set,
          Map.of(
              "key", set.name().text(),
              "command", set.value().text(),
              "original_command", set.value().text(),
              "option", options,
              "mode", options.getOrDefault("type", "text")));
    }
    try {
      work.run();
    } catch (ScriptException mistake) {
      if (statement instanceof Statement.Include) {
        throw mistake;
      }
      // An editor sends one statement at a time, without the variables that it uses.
    }
  }

  @Override
  public void execute(Statement statement, Turn turn) {
    add(statement, partsOf(statement, part -> filled(part, turn)));
  }

  private void add(Statement statement, Map<String, Object> parts) {
    Map<String, Object> entry = new TreeMap<>(parts);
    entry.put("raw", statement.span().text());
    statements.add(entry);
  }

  private static String filled(Span part, Turn turn) {
    try {
      Rendered text = turn.renderer().visibleText(part);
      return text.isKnown() ? text.text() : part.text();
    } catch (ScriptException undefined) {
      return part.text();
    }
  }

  private static Map<String, Object> partsOf(Statement statement, Function<Span, String> text) {
    return switch (statement) {
      case Statement.Load load ->
          with(load.source(), "format", text, Map.of("tableName", text.apply(load.table())));
      case Statement.Sql sql ->
          Map.of("sql", text.apply(sql.sql()), "tableName", sql.table().map(text).orElse(""));
      case Statement.Save save ->
          with(
              save.sink(),
              "format",
              text,
              Map.of(
                  "inputTableName", text.apply(save.table()),
                  "mode", StringUtils.capitalize(save.mode().map(text).orElse("errorIfExists")),
                  "partitionByCol", save.partitionBy().stream().map(text).toList()));
      case Statement.Apply apply ->
          with(
              apply.operator(),
              "etName",
              text,
              Map.of(
                  "inputTableName",
                  text.apply(apply.table()),
                  "outputTableName",
                  apply.output().map(text).orElse("")));
      case Statement.Register register ->
          with(
              register.source(),
              "format",
              text,
              Map.of("functionName", text.apply(register.name())));
      case Statement.Connect connect ->
          Map.of(
              "format", text.apply(connect.format()), "option", options(connect.options(), text));
      case Statement.Command command ->
          Map.of(
              "command",
              text.apply(command.name()),
              "parameters",
              command.arguments().stream().map(text).toList());
      default -> Map.of();
    };
  }

  private static Map<String, Object> with(
      Statement.Target target,
      String kind,
      Function<Span, String> text,
      Map<String, Object> others) {
    Map<String, Object> parts = new HashMap<>(others);
    parts.put(kind, text.apply(target.kind()));
    parts.put("path", text.apply(target.path()));
    parts.put("option", options(target.options(), text));
    return parts;
  }

  private static Map<String, String> options(
      List<Statement.Option> written, Function<Span, String> text) {
    Map<String, String> options = new LinkedHashMap<>();
    written.forEach(option -> options.put(text.apply(option.key()), text.apply(option.value())));
    return options;
  }

  @Override
  public boolean isCommand(String name) {
    return checker.isCommand(name);
  }

  @Override
  public Optional<Included> include(Statement.Include statement, Renderer renderer) {
    return checker.include(statement, renderer);
  }

  @Override
  public Optional<String> compute(Computation computation) {
    return Optional.empty();
  }

  @Override
  public Optional<List<Cell>> onlyRow(Rendered query) {
    return Optional.empty();
  }

  @Override
  public void configure(Rendered key, Rendered value) {}

  @Override
  public Optional<Text> setting(String key) {
    return checker.setting(key);
  }

  @Override
  public ZoneId timeZone() {
    return checker.timeZone();
  }
}
