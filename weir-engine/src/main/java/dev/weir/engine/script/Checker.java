package dev.weir.engine.script;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.weir.engine.access.Access;
import dev.weir.engine.catalyst.SqlSyntax;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Workspace;
import dev.weir.lang.errors.Diagnostic;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.run.Backend;
import dev.weir.lang.run.Computation;
import dev.weir.lang.run.Interpreter;
import dev.weir.lang.syntax.Statement;
import dev.weir.lang.template.Renderer;
import dev.weir.lang.template.Text;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Walks a script without running it, and collects its mistakes. */
final class Checker implements Backend {
  private final ScriptContext script;
  private final boolean runsCompileTimeQueries;
  private final List<Diagnostic> mistakes = new ArrayList<>();
  private final Map<String, String> settings;
  private final Set<String> ownTables = new HashSet<>();
  private boolean metCompileTimeQuery;

  Checker(ScriptContext script, boolean runsCompileTimeQueries) {
    this.script = script;
    this.runsCompileTimeQueries = runsCompileTimeQueries;
    this.settings = new HashMap<>(script.session().settings());
  }

  Checker check() {
    mistakes.addAll(script.script().syntaxErrors());
    new Interpreter(script.environment().scratchCopy(), this).run(script.script());
    if (!mistakes.isEmpty()) {
      throw new ScriptException(
          mistakes.stream()
              .distinct()
              .sorted(Comparator.comparingInt(mistake -> mistake.position().offset()))
              .toList(),
          null);
    }
    return this;
  }

  boolean metCompileTimeQuery() {
    return metCompileTimeQuery;
  }

  @Override
  public void step(Statement statement, Runnable work) {
    try {
      work.run();
    } catch (RuntimeException | StackOverflowError failure) {
      mistakes.addAll(Failures.withoutSession().explain(failure, statement.span()).diagnostics());
    }
  }

  @Override
  public void execute(Statement statement, Renderer renderer) {
    Steps.prepare(statement, script, renderer, this::checkSyntax)
        .flatMap(Step::table)
        .ifPresent(table -> ownTables.add(table.text()));
  }

  private void checkSyntax(Rendered sql) {
    try {
      SqlSyntax.check(
          sql.text(),
          Maps.filterKeys(settings, key -> key.matches("spark\\.sql\\.(ansi|legacy|parser)\\..*")));
    } catch (Exception malformed) { // Spark throws a checked exception without declaring it.
      throw Failures.inQuery(sql).explain(malformed, sql.position());
    }
  }

  @Override
  public Optional<String> compute(Computation computation) {
    Rendered input = computation.input();
    if (!input.isKnown()) {
      return Optional.empty();
    }
    script.authorize(computation);
    if (computation.kind() == Computation.Kind.QUERY
        || computation.kind() == Computation.Kind.COMPILE_TIME_QUERY) {
      checkSyntax(input);
    }
    if (computation.kind() != Computation.Kind.COMPILE_TIME_QUERY) {
      return Optional.empty();
    }
    metCompileTimeQuery = true;
    return runsCompileTimeQueries && mistakes.isEmpty()
        ? Optional.of(
            script
                .compileTimeValues()
                .computeIfAbsent(ScriptContext.keyOf(input), key -> queryEarly(input)))
        : Optional.empty();
  }

  /**
   * Runs under the settings made so far. A table that the script is about to define is out of date,
   * and hidden.
   */
  private String queryEarly(Rendered query) {
    try (Workspace scratch = script.session().workspace().get().scratchCopy()) {
      Sets.difference(settings.entrySet(), script.session().settings().entrySet())
          .forEach(made -> Settings.apply(scratch, made.getKey(), made.getValue()));
      ownTables.forEach(scratch.sql()::dropTable);
      try {
        return scratch
            .sql()
            .within(
                script.id(),
                script.environment().clock().now(timeZone()),
                Optional.empty(),
                () -> Computations.firstValue(scratch, query));
      } catch (Exception failure) { // Spark throws checked exceptions without declaring them.
        Diagnostic mistake =
            Failures.in(scratch).explain(failure, query.position()).diagnostics().get(0);
        throw new ScriptException(
            mistake.withNote(
                "with mode=\"compile\" the query runs before the script's own tables and functions exist"));
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  @Override
  public void configure(Rendered key, Rendered value) {
    if (key.isKnown()) {
      script.authorize(List.of(new Access(Access.Kind.CHANGE_SETTING, key.text())), key.position());
      if (value.isKnown()) {
        Settings.check(key, value);
        settings.put(key.text(), value.text());
      } else {
        settings.remove(key.text());
      }
    }
  }

  @Override
  public Optional<Text> setting(String key) {
    return Optional.ofNullable(settings.get(key))
        .map(Text::ofData)
        .or(() -> key.startsWith("spark.") ? Optional.of(Text.unknown()) : Optional.empty());
  }

  @Override
  public ZoneId timeZone() {
    return Optional.ofNullable(settings.get(Settings.TIME_ZONE))
        .map(Settings::zone)
        .orElseGet(ZoneId::systemDefault);
  }
}
