package dev.weir.engine.script;

import dev.weir.engine.access.Access;
import dev.weir.engine.access.DeniedException;
import dev.weir.engine.core.Declaration;
import dev.weir.engine.core.Declarations;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.engine.files.Locations;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.options.Options;
import dev.weir.lang.syntax.Statement;
import dev.weir.lang.template.Renderer;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Turns the {@code KIND.`path` where ...} of a statement into its step. */
final class Targets {
  private static final Option<Rendered> OWNER =
      Option.text("owner", "The user under whose home the path lies.");

  /** While one of these is unknown, so is what the statement reads or writes. */
  private static final Pattern NAMING_OPTION =
      Pattern.compile(
          "(?i)|owner|mode|storage|url|(direct)?query|topic|subscribe.*|assign|.*servers|checkpoint.*|.*path|to");

  private final ScriptContext script;
  private final StatementCaller caller;
  private final Renderer renderer;

  Targets(ScriptContext script, StatementCaller caller) {
    this.script = script;
    this.caller = caller;
    this.renderer = caller.turn().renderer();
  }

  /** Returns the value of an option that the statement takes whatever its kind. */
  <V> Optional<V> find(Statement.Target target, Option<V> common) {
    return bind(
            target.options().stream().filter(given -> names(given, common)).toList(),
            OptionSet.of(common))
        .find(common);
  }

  static Statement.Target without(Statement.Target target, Option<?> common) {
    return new Statement.Target(
        target.kind(),
        target.path(),
        target.options().stream().filter(given -> !names(given, common)).toList());
  }

  private static boolean names(Statement.Option given, Option<?> option) {
    return given.key().text().equalsIgnoreCase(option.name());
  }

  Options bind(List<Statement.Option> given, OptionSet accepted) {
    Options options = Options.bind(given, accepted, renderer);
    options.asText().forEach(script.environment().secrets()::addIfNamedLikeOne);
    return options;
  }

  /** Returns empty if the statement depends on a value that is not known yet. */
  <T extends Declaration> Optional<Step> invoke(
      Statement.Target target,
      Declarations<T> declarations,
      BiFunction<T, Invocation, Step> prepare) {
    Rendered kind = renderer.text(target.kind());
    Rendered written = renderer.text(target.path());
    if (!kind.isKnown()) {
      return Optional.empty();
    }
    T declaration = declarations.find(kind);
    Options own = bind(without(target, OWNER).options(), declaration.options());
    boolean namesOwner = target.options().stream().anyMatch(given -> names(given, OWNER));
    Optional<Rendered> owner = find(target, OWNER);
    int dot = written.text().indexOf('.');
    Optional<Connections.Connection> connection =
        script
            .connections()
            .find(declaration.connectionFormat(), StringUtils.left(written.text(), dot));
    if (!written.isKnown()
        || namesOwner != owner.isPresent()
        || connection.equals(Optional.of(Connections.Connection.UNKNOWN))) {
      return Optional.empty();
    }
    if (connection.filter(Connections.Connection::isSealed).isPresent()) {
      for (String option : own.asText().keySet()) {
        if (option.matches("(?i)url|driver|kafka\\.(bootstrap|security|sasl|ssl)\\..*")) {
          throw new ScriptException(
              written.position(),
              "this connection is the server's, so its " + option + " cannot be changed");
        }
      }
    }
    Options options =
        connection
            .flatMap(Connections.Connection::options)
            .map(stored -> own.over(stored, declaration.options()))
            .orElse(own);
    Rendered path =
        connection.isPresent() ? written.part(dot + 1, written.text().length()) : written;
    Supplier<Step> step =
        () ->
            prepare.apply(
                declaration,
                new Invocation(
                    path,
                    options,
                    renderer,
                    owner.map(this::homeOf).orElse(script.locations()),
                    script.catalog(),
                    caller));
    if (!renderer.isAllKnown() || !options.unknown().isEmpty()) {
      if (options.unknown().stream().noneMatch(NAMING_OPTION.asMatchPredicate())) {
        authorizeAhead(step);
      }
      return Optional.empty();
    }
    try {
      return Optional.of(step.get());
    } catch (ScriptException mistake) {
      // What is missing may come from a connection that a check could not see.
      if (connection.isEmpty()
          && dot > 0
          && script.connections().othersMayExist()
          && DeniedException.behind(mistake).isEmpty()) {
        return Optional.empty();
      }
      throw mistake;
    }
  }

  /** A value that is still to come, such as a password, does not change what is read or written. */
  private void authorizeAhead(Supplier<Step> step) {
    List<Access> wanted;
    try {
      wanted = script.permissions().examinesSql() ? step.get().access() : List.of();
    } catch (ScriptException needsThatValue) {
      return;
    }
    caller.authorizedAhead();
    script.permissions().require(wanted, caller.statement().position());
  }

  private Locations homeOf(Rendered owner) {
    return owner.text().equals(script.environment().owner())
        ? script.locations()
        : script
            .locations()
            .under(
                script
                    .host()
                    .homeOf(owner.text())
                    .orElseThrow(() ->
                        new ScriptException(
                            owner.position(),
                            "no home is known for the owner '%s'".formatted(owner))));
  }
}
