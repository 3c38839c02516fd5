package dev.weir.lang;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.weir.lang.errors.DiagnosticPrinter;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.errors.Secrets;
import dev.weir.lang.run.Backend;
import dev.weir.lang.run.Computation;
import dev.weir.lang.run.Environment;
import dev.weir.lang.run.Interpreter;
import dev.weir.lang.run.Scope;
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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ControlFlowTest {
  /** Renders each query. A condition is true, false, or else unknown. */
  private static final class Tracing implements Backend {
    final List<String> queries = new ArrayList<>();
    final List<String> results = new ArrayList<>();
    final Map<String, String> files;

    Tracing(Map<String, String> files) {
      this.files = files;
    }

    @Override
    public void step(Statement statement, Runnable work) {
      work.run();
    }

    @Override
    public void execute(Statement statement, Turn turn) {
      if (statement instanceof Statement.Sql sql) {
        Rendered text = turn.renderer().query(sql.sql());
        String shown =
            (text.isKnown() ? text.text().replace("select ", "") : "?")
                + sql.table().map(name -> ">" + turn.renderer().text(name)).orElse("");
        queries.add(shown);
        if (turn.isLast()) {
          results.add(shown);
        }
      }
    }

    @Override
    public boolean isCommand(String name) {
      return name.equals("desc");
    }

    @Override
    public Optional<Included> include(Statement.Include statement, Renderer renderer) {
      String name = renderer.text(statement.source().path()).text();
      return Optional.ofNullable(files.get(name)).map(text -> new Included(name, name, text));
    }

    @Override
    public Optional<List<Cell>> onlyRow(Rendered query) {
      return Stream.of("true", "false")
          .filter(truth -> query.text().contains("((" + truth))
          .findFirst()
          .map(truth -> List.of(new Cell("holds", truth, truth)));
    }

    @Override
    public Optional<String> compute(Computation computation) {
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

  private static final Map<String, String> FILES =
      Map.of(
          "sets", "set v='included'; select ${v}",
          "ping", "include project.pong",
          "pong", "\ninclude project.ping",
          "calls", "set m='''\nselect ${typo}''';\n!m");

  private static Tracing walk(String text, Map<String, String> files, String data) {
    Script script = Script.parse(new Source("main", text));
    if (!script.syntaxErrors().isEmpty()) {
      throw new ScriptException(script.syntaxErrors(), null);
    }
    Variables variables = new Variables(new VariableStore(), new VariableStore());
    variables.set("data", Text.ofData(data), Scope.REQUEST);
    Tracing backend = new Tracing(files);
    new Interpreter(
            new Environment(variables, ScriptClock.at(Instant.EPOCH), "ann", "", new Secrets()),
            backend)
        .run(script);
    return backend;
  }

  private static Tracing walk(String text) {
    return walk(text, FILES, "select {0} as t; select 2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          set m="select {} {} [{}] {0} {5:five}"; !m a b                   => a b [] a five
          set m="select {-1:next(to,x)} {-1:next(by,y)}"; !m to b          => b y
          set m="select {:all}"; !m a 'b"c'                                => ["a","b\\"c"]
          set m="select '\\d{2}[a-z]{3}\\{0}'"; !m x                       => '\\d{2}[a-z]{3}\\x'
          set m="select 1 as {0}_top; select 2"; !m a                      => 1>a_top, 2
          set k="old"; set m="select ${k}"; !m _ -k new; !m                => new, old
          set k="1"; set m="select ${k}"; set k="2"; !m                    => 1
          set m="select ${k}"; set k="1"; !m; set k="2"; !m                => 1, 2
          set k="0"; set m="set k='{0}'; select ${k}"; !m 1; !m 2          => 1, 2
          set m="set k=9 where type='defaultParam'; select ${k}"; !m _ -k 1 => 1
          set m='''select #if("{0}" == "a")A#{else}B#end'''; !m a; !m b     => A, B
          set m='''#foreach($t in ${all.split(",")})select $t as ${t}_x;#end'''; !m _ -all a,b => a>a_x, b>b_x
          set q="select 1 as t"; set m="${q}; select {0}"; !m 2            => 1>t, 2
          set k="0"; set m='''#foreach($t in [1,2])set k="$t"; select ${k} $k;#end'''; !m => 1 1, 2 2
          set m="save {0} t as csv.x {1}; select 1"; !m append             => 1
          set in="select {0}"; set out="!in {1}; select {0}"; !out a b     => b, a
          !data 1                                                          => 1>t, 2
          set desc="select 1"; !desc t; select 2                           => 2
          set u=`x` where type="sql"; set m="select {0}; select {1}"; !m ${u} b => ?, b
          set v="own"; include project.sets; select ${v}                   => included, included
          set v="own"; include project.unseen; select ${v}${other}         => ?
          set v="1"; !runScript "set v='${v}2'; select ${v}"; select ${v}  => 12, 1
          set v="0"; !if maybe; set v="1"; select ${v}; !else; select ${v}; !fi; select ${v} => 1, 0, ?
          set v="0"; set w="1"; !if ":v > 0"; select ${v}; select ${w}; !fi; select ${v} => ?, 1, 0
          !if "select 1 as :made; maybe"; select ${made}; !fi              => ?
          set m="select 1; !if maybe; !m; !fi"; !m                         => 1
          """)
  void expands(String script, String queries) {
    assertThat(String.join(", ", walk(script).queries)).isEqualTo(queries);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          !if true; select 1                           => this !if has no !fi
          !fi                                          => this !fi has no !if
          !if true; !else; !elif true; !fi             => comes after the !else
          !if true; !else select 1; !fi                => expected ';' after !else
          !if; !fi                                     => expected a condition
          !if "select 1 as :x;"; !fi                   => expected a condition
          !if "false; true"; !fi                       => only the last part
          !if maybe; !else; select ${typo}; !fi        => undefined variable 'typo'
          include project.ping                         => cycle: ping > pong > ping
          set m="!m; !m"; !m                           => limit of 50 levels
          set m="select ${name}"; !m _ -nmae x         => unknown argument 'nmae'; did you mean 'name'?
          set m="select 1"; !m _ -name                 => expected a value after -name
          set s="x" where visible="un_select"; set m="select '{0}'"; !m ${s} => undefined variable 's' in a query
          set s="x" where visible="un_select"; !runScript "${data}; select '${s}'" => undefined variable 's' in a query
          set s="x" where visible="un_select"; !if ":s = 1"; !fi => undefined variable 's' in a query
          """)
  void refuses(String script, String message) {
    assertThatThrownBy(() -> walk(script)).hasMessageContaining(message);
  }

  @Test
  void macrosThatDoubleAreStopped() {
    String levels =
        IntStream.range(1, 40)
            .mapToObj(level -> "set m%d='!m%d; !m%<d';".formatted(level, level - 1))
            .collect(joining());
    assertThatThrownBy(() -> walk("set m0='select 1';" + levels + "!m39"))
        .hasMessageContaining("limit of 10,000 expansions");
    assertThatThrownBy(() -> walk("!if true;".repeat(5000) + "!fi;".repeat(5000)))
        .hasMessageContaining("limit of 100 levels");
  }

  @Test
  void aMistakeNamesEveryPlaceThatLedToIt() {
    ScriptException failure =
        catchThrowableOfType(ScriptException.class, () -> walk("\n include project.calls"));
    assertThat(new DiagnosticPrinter(new Secrets()).format(failure.diagnostics()))
        .isEqualTo(
            """
            error: undefined variable 'typo'
             --> calls, line 2, column 8
            2 | select ${typo}''';
              |        ^
              = in the macro !m, called from calls, line 3, column 1
              = included from main, line 2, column 2
            """);
  }

  @Test
  void anArgumentArrivesWholeWhateverItHolds() {
    List<String> parts =
        List.of(";", "'", "\"", "`", "\\", "${data}", "$data", "{0}", "#if(", "--", "\r", " ", "a");
    Random random = new Random(2);
    for (int round = 0; round < 500; round++) {
      String data =
          random.ints(random.nextInt(6), 0, parts.size()).mapToObj(parts::get).collect(joining());
      String script =
          """
          set q="select 0"; set plain="select '<{0}>'"; set made="${q}; select ';{0}', '<{0}>'";
          !plain ${data}; !made ${data}\
          """;
      assertThat(walk(script, FILES, data).queries)
          .containsExactly("'<" + data + ">'", "0", "';" + data + "', '<" + data + ">'");
    }
  }

  @Test
  void statementsRunInOrderHoweverTheyAreNested() {
    for (int seed = 0; seed < 500; seed++) {
      RandomScript script = new RandomScript(new Random(seed));
      String text = script.block(4, true);
      Tracing walked = walk(script.macros + text, script.files, "");
      assertThat(walked.queries).as(text).isEqualTo(script.expected);
      assertThat(walked.results).as(text).isEqualTo(script.result);
    }
  }

  /** Writes a script, and works out beside it what must run. */
  private static final class RandomScript {
    final Random random;
    final StringBuilder macros = new StringBuilder();
    final Map<String, String> files = new HashMap<>();
    final List<String> expected = new ArrayList<>();
    List<String> result = List.of();
    private int count;

    RandomScript(Random random) {
      this.random = random;
    }

    String block(int depth, boolean runs) {
      result = List.of();
      StringBuilder text = new StringBuilder();
      for (int left = random.nextInt(4); left > 0; left--) {
        text.append(statement(depth, runs));
      }
      return text.toString();
    }

    private String statement(int depth, boolean runs) {
      String name = "n" + count++;
      return switch (depth == 0 ? 0 : random.nextInt(4)) {
        case 1 -> {
          String body = block(depth - 1, runs);
          macros.append("set ").append(name).append("='").append(body).append("';");
          yield "!" + name + ";";
        }
        case 2 -> {
          files.put(name, block(depth - 1, runs));
          yield "include project." + name + ";";
        }
        case 3 -> choice(depth, runs);
        default -> {
          if (runs) {
            expected.add(name);
          }
          result = List.of(name);
          yield "select " + name + ";";
        }
      };
    }

    private String choice(int depth, boolean runs) {
      boolean first = random.nextBoolean();
      boolean second = random.nextBoolean();
      String text =
          "!if %s; %s !elif %s; %s !else; %s !fi;"
              .formatted(
                  first,
                  block(depth - 1, runs && first),
                  second,
                  block(depth - 1, runs && !first && second),
                  block(depth - 1, runs && !first && !second));
      result = List.of();
      return text;
    }
  }
}
