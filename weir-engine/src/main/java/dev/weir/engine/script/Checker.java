package dev.weir.engine.script;

import com.google.common.collect.Sets;
import dev.weir.engine.access.Access;
import dev.weir.engine.access.DeniedException;
import dev.weir.engine.catalyst.sql.SqlSyntax;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.runtime.LocalFiles;
import dev.weir.engine.runtime.builtins.HttpFunctions;
import dev.weir.lang.errors.Diagnostic;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.run.Backend;
import dev.weir.lang.run.Computation;
import dev.weir.lang.run.Turn;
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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.conf.Configuration;

/** Walks a script without running it, and collects its mistakes. */
final class Checker implements Backend {
  /** Why the script is checked. */
  enum Purpose {
    /** To report the mistakes on every way through it. */
    CHECK,
    /** To stop it early, which only what is wrong on the way that it will take may do. */
    BEFORE_RUN,
    /** The same, and to run the queries of mode="compile". */
    COMPILE_TIME_QUERIES,
    /** The same for a script that is denied already, whose queries must have no effect. */
    MORE_DENIALS
  }

  private final ScriptContext script;
  private final Purpose purpose;
  private final PendingWrites writes = new PendingWrites();
  private final List<Diagnostic> mistakes = new ArrayList<>();
  private final Map<String, String> settings;
  private final List<Access> denials = new ArrayList<>();
  private final CheckedTables tables;
  private boolean foundOnlyDenials = true;
  private boolean metCompileTimeQuery;

  /** The outermost branch that is being walked although it may not be taken. */
  private Optional<Statement.Branch> doubtful = Optional.empty();

  Checker(ScriptContext script, Purpose purpose) {
    this.script = script;
    this.purpose = purpose;
    this.settings = new HashMap<>(script.session().settings());
    this.tables = new CheckedTables(script, settings);
  }

  Checker walk() {
    mistakes.addAll(script.script().syntaxErrors());
    foundOnlyDenials = mistakes.isEmpty();
    script.walkAside(this);
    return this;
  }

  void failIfWrong() {
    if (!mistakes.isEmpty()) {
      throw new ScriptException(
          mistakes.stream()
              .distinct()
              .sorted(Comparator.comparingInt(mistake -> mistake.position().outermost().offset()))
              .toList(),
          denials.isEmpty()
              ? null
              : new DeniedException(
                  script.environment().owner(), denials.stream().distinct().toList()));
    }
  }

  boolean foundNothing() {
    return mistakes.isEmpty();
  }

  boolean foundOnlyDenials() {
    return foundOnlyDenials;
  }

  boolean metCompileTimeQuery() {
    return metCompileTimeQuery;
  }

  @Override
  public void step(Statement statement, Runnable work) {
    try {
      work.run();
    } catch (RuntimeException | StackOverflowError failure) {
      if (!forgives()) {
        note(failure, statement);
      }
    }
  }

  /** Tells whether a mistake here may be one that the run never meets. */
  private boolean forgives() {
    return doubtful.isPresent() && purpose != Purpose.CHECK;
  }

  private void note(Throwable failure, Statement statement) {
    mistakes.addAll(Failures.withoutSession().explain(failure, statement.span()).diagnostics());
    DeniedException.behind(failure)
        .ifPresentOrElse(denial -> denials.addAll(denial.denied()), () -> foundOnlyDenials = false);
  }

  @Override
  public void execute(Statement statement, Turn turn) {
    StatementCaller caller =
        new StatementCaller(script, statement, turn, this::checkSql, () -> settings, tables);
    try {
      StatementParts.inputOf(statement)
          .ifPresent(input -> step(statement, () -> tables.useInput(turn.renderer().text(input))));
      Optional<Step> step = Steps.prepare(statement, script, caller);
      if (step.isPresent()) {
        writes.add(step.get());
        tables.add(statement, step.get(), turn.renderer());
      } else {
        addUnknown(statement, caller);
      }
    } catch (ScriptException mistake) {
      if (!forgives() || !isWrongInAnyCase(statement, turn, mistake)) {
        throw mistake;
      }
      note(mistake, statement);
    }
  }

  private void addUnknown(Statement statement, StatementCaller caller) {
    writes.addUnknown(statement);
    tables.addUnknown(statement, caller.turn().renderer());
    if (!caller.isAuthorizedAhead()
        && !(statement instanceof Statement.Sql || statement instanceof Statement.Connect)) {
      script.permissions().noteUnknown(statement);
    }
  }

  /** A condition may well guard a variable, a macro, an include or a permission. */
  private boolean isWrongInAnyCase(Statement statement, Turn turn, ScriptException mistake) {
    return !turn.usedVariables()
        && statement.span().source().equals(doubtful.orElseThrow().span().source())
        && !(statement instanceof Statement.Command call && !isCommand(call.name().text()))
        && !(mistake.getCause() instanceof SecurityException);
  }

  @Override
  public void speculate(Statement.Branch branch, Runnable walk) {
    Optional<Statement.Branch> around = doubtful;
    Map<String, String> before = Map.copyOf(settings);
    doubtful = around.or(() -> Optional.of(branch));
    script.connections().inDoubt(walk);
    doubtful = around;
    settings.entrySet().retainAll(before.entrySet());
  }

  @Override
  public boolean isCommand(String name) {
    return script.catalog().commands().reserves(name);
  }

  @Override
  public Optional<Included> include(Statement.Include statement, Renderer renderer) {
    IncludeReader reader = script.includes();
    return reader
        .find(statement, renderer)
        // A run asks no server for a branch that it does not take.
        .filter(place -> !(forgives() && IncludeReader.isRemote(place)))
        .flatMap(place ->
            writes.unlessPending(place, () -> reader.read(place, statement, this::hadoop)));
  }

  /** Returns the settings that Spark would give Hadoop. */
  private Configuration hadoop() {
    Configuration hadoop = new Configuration();
    // Hadoop keeps the first file system that it makes for a scheme, for Spark too.
    hadoop.set("fs.file.impl", LocalFiles.class.getName());
    settings.forEach(
        (key, value) -> hadoop.set(StringUtils.removeStart(key, "spark.hadoop."), value));
    return hadoop;
  }

  @Override
  public void passedOver(Statement statement) {
    script.connections().expectOthers();
    tables.expectOthers();
    script.permissions().noteUnknown(statement);
    writes.addUnknown(statement);
  }

  @Override
  public void checkQuery(Rendered query) {
    checkSql(query);
  }

  @Override
  public Optional<List<Cell>> onlyRow(Rendered query) {
    return Optional.empty();
  }

  private void checkSql(Rendered sql) {
    try {
      if (sql.isKnown()) {
        SqlSyntax.check(sql.text(), settings);
      }
    } catch (Exception malformed) { // Spark throws a checked exception without declaring it.
      throw Failures.inQuery(sql).explain(malformed, sql.position());
    }
    if (script.permissions().examinesSql()) {
      tables.use(sql);
    }
  }

  @Override
  public void share(Rendered name, Text value) {
    script.permissions().require(Access.Kind.SHARE, name);
  }

  @Override
  public Optional<String> compute(Computation computation) {
    Rendered input = computation.input();
    writes.add(computation);
    script.permissions().require(computation);
    if (computation.kind() == Computation.Kind.QUERY
        || computation.kind() == Computation.Kind.COMPILE_TIME_QUERY) {
      checkSql(input);
    }
    if (computation.kind() != Computation.Kind.COMPILE_TIME_QUERY
        || !input.isKnown()
        || doubtful.isPresent()) {
      return Optional.empty();
    }
    metCompileTimeQuery = true;
    return (purpose == Purpose.COMPILE_TIME_QUERIES || purpose == Purpose.MORE_DENIALS)
            && foundOnlyDenials
        ? Optional.of(script.compileTimeValue(input, () -> queryEarly(input)))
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
      tables.own().forEach(scratch.sql()::dropTable);
      if (purpose == Purpose.MORE_DENIALS || !denials.isEmpty()) {
        scratch.spark().conf().set(HttpFunctions.DRY_RUN, true);
      }
      try {
        return scratch
            .sql()
            .within(
                script.id(),
                script.environment().clock().now(timeZone()),
                Optional.empty(),
                () -> Computations.firstValue(scratch, query));
      } catch (Exception failure) { // Spark throws checked exceptions without declaring them.
        if (DeniedException.behind(failure).isPresent()) {
          throw Failures.in(scratch).explain(failure, query.position());
        }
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
      script.permissions().require(Access.Kind.CHANGE_SETTING, key);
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
    script.permissions().requireToRead(key);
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
