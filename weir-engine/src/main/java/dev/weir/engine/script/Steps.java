package dev.weir.engine.script;

import com.google.common.collect.Lists;
import dev.weir.engine.access.Access;
import dev.weir.engine.catalyst.sql.ParsedSql;
import dev.weir.engine.core.Command;
import dev.weir.engine.core.DataSink;
import dev.weir.engine.core.Declaration;
import dev.weir.engine.core.Declarations;
import dev.weir.engine.core.FunctionSource;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Job;
import dev.weir.engine.core.Step;
import dev.weir.engine.functions.ScriptUdf;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.errors.Suggestions;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.options.Options;
import dev.weir.lang.run.Scope;
import dev.weir.lang.syntax.Statement;
import dev.weir.lang.template.Renderer;
import dev.weir.lang.text.Rendered;
import dev.weir.lang.text.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.function.TriFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;

/**
 * Renders and checks a statement, giving its step. Every backend shares this, and it needs no
 * session.
 */
final class Steps {
  private static final Map<String, SaveMode> SAVE_MODES =
      Map.of(
          "overwrite",
          SaveMode.Overwrite,
          "append",
          SaveMode.Append,
          "ignore",
          SaveMode.Ignore,
          "errorIfExists",
          SaveMode.ErrorIfExists);

  /** Spark and Flink both have this statement, and Spark would take the class for one of Hive's. */
  private static final Pattern CREATE_FUNCTION =
      Pattern.compile(
          """
          create \\s+ (or \\s+ replace \\s+)? temporary \\s+ (system \\s+)? function \\s+ `?(?<name>\\w+)`?
          \\s+ as \\s* ['"](?<class>[^'"]+)['"] (\\s* language \\s+ (java|scala))? \\s*
          """,
          Pattern.CASE_INSENSITIVE | Pattern.COMMENTS);

  private static final Pattern VARIABLE_AS_FOLDER =
      Pattern.compile("(?<=/)\\$!?(\\{\\w+}|\\w+)(?=/|$)");

  private final ScriptContext script;
  private final StatementCaller caller;
  private final Renderer renderer;
  private final Targets targets;

  private Steps(ScriptContext script, StatementCaller caller) {
    this.script = script;
    this.caller = caller;
    this.renderer = caller.turn().renderer();
    this.targets = new Targets(script, caller);
  }

  /** Returns empty if the statement depends on a value that is not known yet. */
  static Optional<Step> prepare(Statement statement, ScriptContext script, StatementCaller caller) {
    Optional<Step> step =
        new Steps(script, caller)
            .prepare(statement)
            .filter(ready -> caller.turn().renderer().isAllKnown());
    step.ifPresent(
        ready -> script.permissions().require(ready.access(), statement.span().position()));
    return step;
  }

  private Optional<Step> prepare(Statement statement) {
    Optional<Rendered> table = StatementParts.tableOf(statement).map(this::name);
    return switch (statement) {
      case Statement.Sql sql -> Optional.of(sql(sql).named(table));
      case Statement.Load load -> load(load).map(step -> step.named(table));
      case Statement.Save save -> save(save);
      case Statement.Apply apply -> apply(apply).map(step -> step.named(table));
      case Statement.Register register -> register(register);
      case Statement.Unregister unregister -> unregister(unregister);
      case Statement.Command command -> command(command);
      case Statement.Connect connect -> Optional.of(connect(connect));
      default -> {
        String keyword = statement.span().text().split("\\W", 2)[0].toLowerCase(Locale.ROOT);
        throw new ScriptException(
            statement.span().position(), "the statement '" + keyword + "' is not supported");
      }
    };
  }

  private Optional<Step> load(Statement.Load statement) {
    return targets.invoke(
        statement.source(),
        script.catalog().sources(),
        (source, invocation) -> ColumnLimits.load(source, invocation, script.session().guard()));
  }

  private Optional<Step> register(Statement.Register statement) {
    Rendered name = name(statement.name());
    return scoped(
        statement.source(),
        (source, invocation, scope) ->
            FunctionScopes.register(source.register(invocation, name), name, scope, caller));
  }

  private Optional<Step> unregister(Statement.Unregister statement) {
    return scoped(
        statement.source(),
        (source, invocation, scope) ->
            FunctionScopes.unregister(invocation.path(), scope, script.host()));
  }

  private Rendered name(Span written) {
    Rendered name = renderer.text(written);
    if (name.isKnown() && name.text().isBlank()) {
      throw new ScriptException(name.position(), "this name is empty");
    }
    return name;
  }

  private Step sql(Statement.Sql statement) {
    Rendered text =
        statement.isQuery() ? renderer.query(statement.sql()) : renderer.sql(statement.sql());
    Matcher function = CREATE_FUNCTION.matcher(text.text());
    if (function.matches()) {
      return ScriptUdf.fromJar(
          text.part(function.start("name"), function.end("name")),
          text.part(function.start("class"), function.end("class")));
    }
    caller.checkSql(text);
    return Step.of(workspace -> run(workspace.parse(text)))
        .rehearsedBy(workspace -> {
          ParsedSql parsed = workspace.parse(text);
          if (parsed.isQuery() || parsed.isTemporary()) {
            return run(parsed);
          }
          parsed.resolve();
          parsed.createdTable().ifPresent(script::leaveUndefined);
          return Optional.empty();
        });
  }

  private static Optional<Dataset<Row>> run(ParsedSql parsed) {
    return Optional.of(parsed.run()).filter(result -> parsed.isQuery());
  }

  private Optional<Step> apply(Statement.Apply statement) {
    Rendered input = name(statement.table());
    return statement.verb().text().equalsIgnoreCase("predict")
        ? targets.invoke(
            statement.operator(),
            script.catalog().predictors(),
            (model, invocation) -> model.predict(invocation, input))
        : targets.invoke(
            statement.operator(),
            script.catalog().transforms(),
            (operator, invocation) -> operator.run(invocation, input));
  }

  private Optional<Step> save(Statement.Save statement) {
    SaveMode mode =
        statement
            .mode()
            .map(renderer::text)
            .filter(Rendered::isKnown)
            .map(Option.choice("save mode", "", SAVE_MODES).parser())
            .orElse(SaveMode.ErrorIfExists);
    if (mode == SaveMode.Overwrite) {
      refuseEmptyFolderName(statement.sink().path(), "the save would replace");
    }
    DataSink.Saving saving =
        new DataSink.Saving(
            name(statement.table()),
            mode,
            statement.partitionBy().stream().map(this::name).toList());
    return targets
        .invoke(
            statement.sink(),
            script.catalog().sinks(),
            (sink, invocation) -> sink.save(invocation, saving))
        .map(step ->
            step.giving(workspace -> Optional.of(Job.table(workspace, List.of(caller.job())))));
  }

  /** With an empty day, "report/${day}" would replace every day. */
  private void refuseEmptyFolderName(Span path, String harm) {
    for (MatchResult folder : VARIABLE_AS_FOLDER.matcher(path.text()).results().toList()) {
      Rendered name = renderer.text(path.part(folder.start(), folder.end()));
      if (name.isKnown() && name.text().isBlank()) {
        throw new ScriptException(
            name.position(), "this variable is empty, so " + harm + " the folder above it");
      }
    }
  }

  /** Stores the options at once, so that a check knows them too. Nothing is opened. */
  private Step connect(Statement.Connect statement) {
    Rendered format = renderer.text(statement.format());
    Rendered name = name(statement.name());
    if (!format.isKnown() || !name.isKnown()) {
      script.connections().expectOthers();
    } else {
      if (name.text().contains(".")) {
        throw new ScriptException(name.position(), "a connection's name cannot hold a dot");
      }
      List<Declaration> users = script.catalog().usersOfConnections(format);
      Options options =
          targets.bind(
              statement.options(), OptionSet.anyOf(Lists.transform(users, Declaration::options)));
      script
          .connections()
          .define(
              users.get(0).connectionFormat(),
              name.text(),
              new Connections.Connection(Optional.of(options), false));
    }
    return Step.of(workspace -> Optional.empty());
  }

  private Optional<Step> scoped(
      Statement.Target target, TriFunction<FunctionSource, Invocation, Scope, Step> prepare) {
    Scope scope = targets.find(target, FunctionScopes.OPTION).orElse(Scope.SESSION);
    return targets.invoke(
        Targets.without(target, FunctionScopes.OPTION),
        script.catalog().functionSources(),
        (source, invocation) -> prepare.apply(source, invocation, scope));
  }

  private Optional<Step> command(Statement.Command statement) {
    Rendered name = renderer.text(statement.name());
    Command command = commandNamed(name);
    List<Rendered> arguments =
        statement.arguments().stream()
            .map(command.takesSql() ? renderer::visibleText : renderer::text)
            .toList();
    if (!renderer.isAllKnown()) {
      return Optional.empty();
    }
    Step step =
        command
            .prepare(arguments, script.catalog(), caller)
            .orElseThrow(() ->
                new ScriptException(
                    name.position(),
                    "wrong arguments for !%s; it takes %s"
                        .formatted(
                            command.name(), StringUtils.defaultIfEmpty(command.usage(), "none"))));
    if (step.access().stream().anyMatch(access -> access.kind() == Access.Kind.WRITE_PATH)) {
      statement
          .arguments()
          .forEach(path -> refuseEmptyFolderName(path, "the command would act on"));
    }
    return Optional.of(step);
  }

  /** A name that is no command's was not a macro's either, and may be a slip for one of both. */
  private Command commandNamed(Rendered name) {
    Declarations<Command> commands = script.catalog().commands();
    if (commands.reserves(name.text())) {
      return commands.find(name);
    }
    List<String> known = new ArrayList<>(caller.turn().variableNames());
    for (Command command : commands.all()) {
      known.add(command.name());
      known.addAll(command.aliases());
    }
    throw new ScriptException(
        name.position(),
        Suggestions.unknown("command", name.text(), known),
        "'!show commands' lists the commands; a macro is a variable that is set before its call");
  }
}
