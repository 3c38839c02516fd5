package dev.weir.lang.run;

import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.errors.Secrets;
import dev.weir.lang.syntax.Statement;
import dev.weir.lang.template.Renderer;
import dev.weir.lang.template.Text;
import dev.weir.lang.text.Rendered;
import dev.weir.lang.text.Span;
import java.util.Optional;

/** Carries out one {@code set} statement. */
final class Assignment {
  private final Statement.SetVariable statement;
  private final ScriptNames names;
  private final Environment environment;
  private final Backend backend;
  private final Renderer renderer;

  Assignment(Statement.SetVariable statement, ScriptNames names) {
    this.statement = statement;
    this.names = names;
    this.environment = names.environment();
    this.backend = names.backend();
    this.renderer = new Renderer(names);
  }

  void run() {
    Rendered name = renderer.text(statement.name());
    Variables variables = environment.variables();
    try {
      Optional<SetOptions> options = SetOptions.of(statement, renderer);
      if (!name.isKnown()) {
        variables.admitAnyName();
      } else if (options.isEmpty()) {
        variables.set(name.text(), Text.unknown(), Scope.REQUEST);
      } else if (options.get().type() != SetOptions.Type.DEFAULT_PARAM
          || names.variable(name.text()).isEmpty()) {
        assign(name, statement.value(), options.get());
      }
    } catch (ScriptException mistake) {
      // A check goes on, and should not also report every use of this variable.
      variables.set(name.text(), Text.unknown(), Scope.REQUEST);
      throw mistake;
    }
  }

  private void assign(Rendered name, Span written, SetOptions options) {
    if (options.type() == SetOptions.Type.CONF && options.scope() == Scope.APPLICATION) {
      throw new ScriptException(
          name.position(),
          "a setting lasts for its session; those of all sessions are given when the engine starts");
    }
    if (options.scope() == Scope.APPLICATION
        && (names.isBuiltIn(name.text()) || name.text().equals("streamName"))) {
      throw new ScriptException(
          name.position(),
          "'%s' has a meaning of its own, so it cannot be set for everyone".formatted(name));
    }
    Text value = value(name, written, options);
    boolean hidden = options.visible() == SetOptions.Visible.UN_SELECT;
    if (hidden || options.type() == SetOptions.Type.ENV || Secrets.isSecretName(name.text())) {
      environment.secrets().add(renderer.preview(value, written.position()));
    }
    Text stored = hidden ? value.hiddenFromQueries(name.text()) : value;
    if (options.scope() == Scope.APPLICATION) {
      backend.share(name, stored);
    }
    environment.variables().set(name.text(), stored, options.scope());
  }

  private Text value(Rendered name, Span written, SetOptions options) {
    boolean early = options.mode() == SetOptions.Mode.COMPILE;
    return switch (options.type()) {
      case TEXT, DEFAULT_PARAM -> renderer.bind(written);
      case SQL ->
          compute(
              early ? Computation.Kind.COMPILE_TIME_QUERY : Computation.Kind.QUERY,
              renderer.query(written));
      case SHELL -> compute(Computation.Kind.SHELL, renderer.text(written));
      case ENV -> compute(Computation.Kind.ENVIRONMENT, renderer.text(written));
      case CONF -> configure(name, renderer.text(written));
    };
  }

  private Text compute(Computation.Kind kind, Rendered input) {
    return backend.compute(new Computation(kind, input)).map(Text::ofData).orElseGet(Text::unknown);
  }

  private Text configure(Rendered key, Rendered value) {
    environment.secrets().addIfNamedLikeOne(key.text(), value.text());
    backend.configure(key, value);
    return Text.ofData("");
  }
}
