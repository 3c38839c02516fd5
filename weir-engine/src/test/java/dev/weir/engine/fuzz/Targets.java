package dev.weir.engine.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.Schemas;
import dev.weir.lang.errors.DiagnosticPrinter;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.errors.Secrets;
import dev.weir.lang.run.Backend;
import dev.weir.lang.run.Computation;
import dev.weir.lang.run.Environment;
import dev.weir.lang.run.Interpreter;
import dev.weir.lang.run.ScriptClock;
import dev.weir.lang.run.Turn;
import dev.weir.lang.run.VariableStore;
import dev.weir.lang.run.Variables;
import dev.weir.lang.syntax.Script;
import dev.weir.lang.syntax.Statement;
import dev.weir.lang.template.Renderer;
import dev.weir.lang.template.Text;
import dev.weir.lang.text.Rendered;
import dev.weir.lang.text.Source;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;

/** What the fuzzer calls. Any text may be refused with a message, and none may do anything else. */
public final class Targets {
  private Targets() {}

  /** A whole script, with its variables, macros and branches. */
  public static final class Scripts {
    public static void fuzzerTestOneInput(byte[] input) {
      walk(new String(input, UTF_8));
    }
  }

  /** A template, as a query and as source code. */
  public static final class Templates {
    public static void fuzzerTestOneInput(byte[] input) {
      walk(
          "set a='1'; set b='x,y'; set t='''%1$s'''; !code t; select %1$s;"
              .formatted(new String(input, UTF_8)));
    }
  }

  /** A schema, in SQL or in Byzer's notation. */
  public static final class Types {
    public static void fuzzerTestOneInput(byte[] input) {
      Source source = new Source("fuzz", new String(input, UTF_8));
      Rendered text =
          new Rendered.Builder(source.at(0)).computed(source.content(), source.at(0)).build();
      refusing(() -> requireNonNull(Schemas.typeOption("type", "").parser().apply(text)));
    }
  }

  private static void walk(String text) {
    Script script = Script.parse(new Source("fuzz", text));
    Secrets secrets = new Secrets();
    new DiagnosticPrinter(secrets).format(script.syntaxErrors());
    Variables variables = new Variables(new VariableStore(), new VariableStore());
    Environment environment =
        new Environment(variables, ScriptClock.at(Instant.EPOCH), "ann", "", secrets);
    refusing(() -> new Interpreter(environment, new Rendering()).run(script));
  }

  private static void refusing(Runnable work) {
    try {
      work.run();
    } catch (ScriptException refused) {
      new DiagnosticPrinter(new Secrets()).format(refused.diagnostics());
    }
  }

  /** Renders what it is given and goes on after a mistake, as a check does. It reaches nothing. */
  private static final class Rendering implements Backend {
    @Override
    public void step(Statement statement, Runnable work) {
      refusing(work);
    }

    @Override
    public void execute(Statement statement, Turn turn) {
      Renderer renderer = turn.renderer();
      if (statement instanceof Statement.Sql sql) {
        renderer.query(sql.sql());
      } else if (statement instanceof Statement.Command command) {
        command.arguments().forEach(name -> renderer.variableAsCode(renderer.text(name)));
      } else {
        renderer.text(statement.span());
      }
    }

    @Override
    public boolean isCommand(String name) {
      return name.equals("code");
    }

    @Override
    public Optional<Included> include(Statement.Include statement, Renderer renderer) {
      String path = renderer.text(statement.source().path()).text();
      return Optional.of(new Included(path, path, path));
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
      return Optional.empty();
    }

    @Override
    public ZoneId timeZone() {
      return ZoneOffset.UTC;
    }
  }
}
