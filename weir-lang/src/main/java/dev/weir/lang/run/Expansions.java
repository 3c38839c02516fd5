package dev.weir.lang.run;

import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.errors.Secrets;
import dev.weir.lang.errors.Suggestions;
import dev.weir.lang.options.Flags;
import dev.weir.lang.syntax.Script;
import dev.weir.lang.syntax.Statement;
import dev.weir.lang.template.Argument;
import dev.weir.lang.template.Body;
import dev.weir.lang.template.Mentions;
import dev.weir.lang.template.Renderer;
import dev.weir.lang.template.Text;
import dev.weir.lang.text.CallSite;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import dev.weir.lang.text.Source;
import dev.weir.lang.text.Span;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntSupplier;

/** Turns an include, a macro's call or a {@code !runScript} into the statements it stands for. */
final class Expansions {
  /** Statements, and the names that they see. */
  record Expanded(Nesting.Level level, Script script, ScriptNames names) {}

  private final Backend backend;
  private final Nesting nesting;
  private final IntSupplier openDoubts;

  Expansions(Backend backend, Nesting nesting, IntSupplier openDoubts) {
    this.backend = backend;
    this.nesting = nesting;
    this.openDoubts = openDoubts;
  }

  static boolean isRunScript(Statement.Command command) {
    return command.name().text().equalsIgnoreCase("runScript") && !command.arguments().isEmpty();
  }

  /** Tells whether a statement stands for others. */
  boolean expands(Statement statement, ScriptNames names) {
    return statement instanceof Statement.Command command
        ? isRunScript(command) || isMacro(command, names)
        : statement instanceof Statement.Include;
  }

  private boolean isMacro(Statement.Command command, ScriptNames names) {
    try {
      Rendered name = new Renderer(names).text(command.name());
      return !name.isKnown()
          || (!backend.isCommand(name.text()) && names.variable(name.text()).isPresent());
    } catch (ScriptException undefined) {
      // The statement's own step reports it.
      return false;
    }
  }

  /** Returns empty if the statements are not known yet. */
  Optional<Expanded> expand(Statement statement, ScriptNames names) {
    if (nesting.ranAway()) {
      return Optional.empty();
    }
    Optional<Expanded> expanded =
        statement instanceof Statement.Command command
            ? isRunScript(command) ? runScript(command, names) : macro(command, names)
            : include((Statement.Include) statement, names);
    if (expanded.isPresent()) {
      Script script = expanded.get().script();
      nesting.count(script, statement.span().position());
      if (!script.syntaxErrors().isEmpty()) {
        throw new ScriptException(script.syntaxErrors(), null);
      }
    }
    return expanded;
  }

  private Optional<Expanded> include(Statement.Include statement, ScriptNames names) {
    Position place = statement.span().position();
    return backend
        .include(statement, new Renderer(names))
        .map(included -> {
          Nesting.Level level = level(included.identity(), included.name());
          nesting.refuseCycle(level, place);
          Source source =
              Source.included(
                  included.name(), included.text(), new CallSite("included from", place));
          return new Expanded(level, Script.parse(source), names);
        });
  }

  private Optional<Expanded> runScript(Statement.Command command, ScriptNames names) {
    CallSite site = new CallSite("in the text of !runScript at", command.span().position());
    Span text = command.arguments().get(0);
    Nesting.Level level = level("!runScript " + text, "!runScript");
    return nesting.recursInDoubt(level)
        ? Optional.empty()
        : parse(Body.of(text, site), site, level, names.withOwnVariables());
  }

  private Optional<Expanded> macro(Statement.Command call, ScriptNames names) {
    Renderer renderer = new Renderer(names);
    Rendered name = renderer.text(call.name());
    List<Argument> arguments = call.arguments().stream().map(renderer::argument).toList();
    Nesting.Level level = level("!" + name, "!" + name);
    if (!name.isKnown() || nesting.recursInDoubt(level)) {
      return Optional.empty();
    }
    CallSite site = new CallSite("in the macro !" + name + ", called from", call.span().position());
    return Body.ofMacro(name, arguments, renderer, site)
        .map(body -> withNamedArguments(body, arguments, names.environment().secrets()))
        .flatMap(body -> parse(body, site, level, names.outsideMacros()));
  }

  private static Body withNamedArguments(Body body, List<Argument> arguments, Secrets secrets) {
    List<Rendered> texts = arguments.stream().map(Argument::text).toList();
    if (!Flags.areNamed(texts)) {
      return body;
    }
    Map<String, Text> values = new HashMap<>(body.values());
    Map<String, Integer> given = Flags.indexes(texts);
    Set<String> mentioned = Mentions.in(body.source().content());
    List<String> left = mentioned.stream().filter(name -> !given.containsKey(name)).toList();
    given.forEach((key, index) -> {
      // A misspelt name would leave the macro running on a variable of the right one.
      if (!mentioned.contains(key)
          && key.length() > 2
          && !Suggestions.didYouMean(key, left).isEmpty()) {
        throw new ScriptException(
            texts.get(index - 1).position(), Suggestions.unknown("argument", key, left));
      }
      secrets.addIfNamedLikeOne(key, texts.get(index).text());
      values.put(key, arguments.get(index).value());
    });
    return new Body(body.source(), values);
  }

  /** Statements are rendered in their turn, unless it takes the template to make them at all. */
  private static Optional<Expanded> parse(
      Body body, CallSite site, Nesting.Level level, ScriptNames around) {
    Renderer renderer = new Renderer(around.binding(body.values()));
    Body made = body;
    Script script = Script.parse(body.source());
    for (Body.Filled filled : Body.Filled.values()) {
      if (standsAsItIs(script)) {
        break;
      }
      Optional<Body> expanded = body.expanded(filled, renderer, site);
      if (expanded.isEmpty()) {
        return Optional.empty();
      }
      made = expanded.get();
      script = Script.parse(made.source());
    }
    return Optional.of(new Expanded(level, script, around.binding(made.values())));
  }

  private static boolean standsAsItIs(Script script) {
    return script.syntaxErrors().isEmpty()
        && script.allStatements().noneMatch(each -> each.span().text().startsWith("${"));
  }

  private Nesting.Level level(String identity, String name) {
    return new Nesting.Level(identity, name, openDoubts.getAsInt());
  }
}
