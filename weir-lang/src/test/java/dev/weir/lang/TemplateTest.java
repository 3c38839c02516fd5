package dev.weir.lang;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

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
import dev.weir.lang.template.StoredVariables;
import dev.weir.lang.template.Text;
import dev.weir.lang.text.Rendered;
import dev.weir.lang.text.Source;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TemplateTest {
  /** Renders each query, and computes nothing. */
  private static final class Rendering implements Backend {
    final List<Rendered> queries = new ArrayList<>();
    final Map<String, Text> shared = new HashMap<>();

    @Override
    public void share(Rendered name, Text value) {
      shared.put(name.text(), value);
    }

    @Override
    public void step(Statement statement, Runnable work) {
      work.run();
    }

    @Override
    public boolean isCommand(String name) {
      return name.equals("code");
    }

    @Override
    public Optional<Included> include(Statement.Include statement, Renderer renderer) {
      return Optional.empty();
    }

    @Override
    public Optional<List<Cell>> onlyRow(Rendered query) {
      return Optional.empty();
    }

    @Override
    public void execute(Statement statement, Turn turn) {
      Renderer renderer = turn.renderer();
      queries.add(
          statement instanceof Statement.Sql sql
              ? renderer.query(sql.sql())
              : renderer.variableAsCode(
                  renderer.text(((Statement.Command) statement).arguments().get(0))));
    }

    @Override
    public Optional<String> compute(Computation computation) {
      return Optional.empty();
    }

    @Override
    public void configure(Rendered key, Rendered value) {}

    @Override
    public Optional<Text> setting(String key) {
      return key.equals("spark.x.y") ? Optional.of(Text.ofData("8")) : Optional.empty();
    }

    @Override
    public ZoneId timeZone() {
      return ZoneId.of("Asia/Shanghai");
    }
  }

  private static Rendered render(String text) {
    return render(text, new VariableStore(), new Rendering());
  }

  private static Rendered render(String text, VariableStore shared, Rendering backend) {
    Variables variables = new Variables(new VariableStore(), shared);
    variables.set("data", Text.ofData("${v} #if("), Scope.REQUEST);
    Script script =
        Script.parse(new Source("test", "set v='ab'; set n=3; set list='x,y'; " + text));
    assertThat(script.syntaxErrors()).isEmpty();
    new Interpreter(
            new Environment(
                variables,
                ScriptClock.parse("2024-02-29T20:00:00Z"),
                "ann",
                "/home/",
                new Secrets()),
            backend)
        .run(script);
    return backend.queries.getLast();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      // A row that starts with # would be skipped.
      commentCharacter = '\0',
      textBlock =
          """
          ${v} $v $!v $!{v} $v.csv $v-1                => ab ab ab ab ab.csv ab-1
          [$!no$!{no}] $no $1 '$.a' ${1} $             => [] $no $1 '$.a' ${1} $
          \\${v} \\$v \\$no \\\\${v}                   => ${v} $v \\$no \\\\ab
          ${v.toUpperCase().concat("-$n").length()}    => 4
          ${v.substring(1)} ${v.replace('a', "x")}     => b xb
          '#[[${no} #if]]#' '## #* kept *# #end'       => '${no} #if' '## #* kept *# #end'
          ${data}                                      => ${v} #if(
          ${HOME}${OWNER} ${spark.x.y}                 => /home/ann 8
          ${today} ${yesterday} ${tomorrow} ${theDayBeforeYesterday} => 2024-03-01 2024-02-29 2024-03-02 2024-02-28
          ${date} ${date.year} ${date.getDayOfMonth()} => 2024-03-01T04:00:00.000+08:00 2024 1
          ${date.minusMonths($n).withDayOfMonth(5).toString("yyyy/MM/dd")} => 2023/12/05
          ${date.dayOfMonth().withMaximumValue().toString("dd")} => 31
          #foreach($c in ["a","b"])m($c)#if($foreach.hasNext), #end#end => m(a), m(b)
          #foreach($c in $list.split(","))$velocityCount$c #end.        => 1x 2y .
          #foreach($i in [$n..1])$i#end                => 321
          #if($n > 10)a#elseif($n == 3 && !$no)b#{else}c#end => b
          #set($k = 7 / 2 + 1)#set($s = "$v" + $k)$s   => ab4
          1 /* ${no} */ /*+ h(${n}) */ 2               => 1   /*+ h(3) */ 2
          """)
  void renders(String template, String expected) {
    assertThat(render("select " + template).text()).isEqualTo("select " + expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          set p="${v}x"; set p="${p}x"; set v="z"; select ${p}        => abxx
          set a="${later}"; set later="1"; set later="2"; select ${a} => 1
          set e='\\${v}'; set f="${e}"; select ${f}                   => ${v}
          set n="9" where type="defaultParam"; select ${n}            => 3
          set date="mine"; select ${date}                             => mine
          set t="{1}-{0}-{2:z}"; select ${template.get("t","p","q")}  => q-p-z
          set t="{} {} {-1:next(k,d)} {:all}"; select ${template.get("t","k","q")} => k q q ["k","q"]
          set q="1 /* ${no} */"; select ${q}                          => 1 /* ${no} */
          """)
  void aValueIsBoundWhenItIsSet(String script, String expected) {
    assertThat(render(script).text()).isEqualTo("select " + expected);
  }

  @Test
  void aLongChainOfOperatorsIsRefused() {
    assertThatThrownBy(() -> render("select #set($n = 1" + " + 1".repeat(100_000) + ")$n"))
        .hasMessageContaining("past the limit of 500 operators");
  }

  @Test
  void inCodeOnlyADefinedBracedNameIsReplaced() {
    String code = "s\"$v ${v} ${v.size} ${no} ${a + b} \\${v}\" #if(x) #[[${v}]]#";
    assertThat(render("set c='''" + code + "'''; !code c").text())
        .isEqualTo("s\"$v ab ${v.size} ${no} ${a + b} ${v}\" #if(x) ${v}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          select ${lsit}                           => undefined variable 'lsit'; did you mean 'list'?
          select ${x}; set x="1"                   => undefined variable 'x'
          set p="${p}x"; select ${p}               => undefined variable 'p'
          select ${v.getClass().forName("x")}      => unknown method 'getClass'
          select ${date.getChronology()}           => unknown method 'getChronology'
          select ${v.trimm()}                      => did you mean 'trim'?
          select ${v.substring(9)}                 => the method 'substring' failed
          select '${v + 1}'                        => expected '}'
          select #if(true) 1                       => this #if has no #end
          select #foreach($c in $v)#end            => #foreach needs a list
          select #foreach($a in [1..9999])#foreach($b in [1..9999])#end#end => past the limit
          select #set($k = 9)#foreach($a in [1..99])#set($k = $k * $k)#end => past the limit of 1,000 digits
          select #set($k = 0.1)#foreach($a in [1..99])#set($k = $k * $k)#end => past the limit of 1,000 digits
          select #if($n.repeat(9000000) > 1)#end   => past the limit of 1,000 digits
          select #set($k = [1])#foreach($a in [1..99])#set($k = [$k, $k])#end$k => past the limit
          select #set($k = [])#foreach($a in [1..999999])#set($k = [$k])#end$k => past the limit
          select #foreach($a in [1..999999])#set($k = [1..999999])#end => past the limit
          select ${v.repeat(999999999)}            => past the limit
          set s="x" where visible="un_select"; set t="${s.trim()}"; select ${t} => undefined variable 's' in a query
          set s="x" where type="txt"               => unknown type 'txt'; did you mean 'text'?
          set s="x" where scop="session"           => unknown option 'scop'; did you mean 'scope'?
          """)
  void refuses(String script, String message) {
    assertThatThrownBy(() -> render(script))
        .isInstanceOf(ScriptException.class)
        .hasMessageContaining(message);
  }

  @Test
  void textThatDoublesIsStopped() {
    assertThatThrownBy(() -> render("set v='${v}${v}';".repeat(60) + "select ${v}"))
        .hasMessageContaining("past the limit");
  }

  @Test
  void aCheckWalksBothBranchesOfAnUnknownCondition() {
    String unknown = "set u=`select 1` where type='sql'; ";
    assertThat(render(unknown + "select #if($u == '1') a #else b #end").isKnown()).isFalse();
    assertThatThrownBy(() -> render(unknown + "select #if($u == '1') a #else ${typo} #end"))
        .hasMessageContaining("undefined variable 'typo'");
  }

  @Test
  void renderedTextKnowsWhereEachCharacterWasWritten() {
    Rendered query = render("\nset cols='''a,\n  b''';\nselect ${cols}, c");
    assertThat(query.positionOf(query.text().indexOf('b'))).hasToString("test, line 3, column 3");
    assertThat(query.positionOf(query.text().lastIndexOf('c')))
        .hasToString("test, line 4, column 17");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          ${data} ${n} ${later} => set n=9; set later=1; select ${x};
          s"$a ${b.size} ${n}" #if( => set n=9; !code x;
          select {0}, ${n}, ${data} => set n=9; !x 5;
          """)
  void storedVariableReadsAsItDid(String value, String use) {
    String definition = "set x='''" + value + "''' where scope='application'; ";
    Rendering first = new Rendering();
    String expected = render(definition + use, new VariableStore(), first).text();
    VariableStore restored = new VariableStore();
    restored.putAll(StoredVariables.of(first.shared).read());
    assertThat(render(use, restored, new Rendering()).text()).isEqualTo(expected);
  }
}
