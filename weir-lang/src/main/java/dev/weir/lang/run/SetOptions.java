package dev.weir.lang.run;

import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.options.Options;
import dev.weir.lang.syntax.Statement;
import dev.weir.lang.template.Renderer;
import java.util.Map;
import java.util.Optional;

/** The options of a {@code set} statement. */
record SetOptions(Type type, Scope scope, Mode mode, Visible visible) {
  enum Type {
    TEXT,
    DEFAULT_PARAM,
    SQL,
    SHELL,
    CONF,
    ENV
  }

  enum Mode {
    RUNTIME,
    COMPILE
  }

  enum Visible {
    ALL,
    UN_SELECT
  }

  private static final Option<Type> TYPE =
      Option.choice(
          "type",
          "How the value is computed.",
          Map.of(
              "text",
              Type.TEXT,
              "defaultParam",
              Type.DEFAULT_PARAM,
              "sql",
              Type.SQL,
              "shell",
              Type.SHELL,
              "conf",
              Type.CONF,
              "env",
              Type.ENV));
  private static final Option<Scope> SCOPE =
      Option.choice("scope", "How long the variable lives.", Scope.class);
  private static final Option<Mode> MODE = Option.choice("mode", "When a query runs.", Mode.class);
  private static final Option<Visible> VISIBLE =
      Option.choice("visible", "Whether queries may use it.", Visible.class);

  /** Returns empty if an option's value is not known yet. */
  static Optional<SetOptions> of(Statement.SetVariable statement, Renderer renderer) {
    Options options =
        Options.bind(statement.options(), OptionSet.of(TYPE, SCOPE, MODE, VISIBLE), renderer);
    if (!renderer.isAllKnown()) {
      return Optional.empty();
    }
    return Optional.of(
        new SetOptions(
            options.find(TYPE).orElse(Type.TEXT),
            options.find(SCOPE).orElse(Scope.REQUEST),
            options.find(MODE).orElse(Mode.RUNTIME),
            options.find(VISIBLE).orElse(Visible.ALL)));
  }
}
