package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandLineTest {
  @TempDir Path folder;

  @BeforeAll
  static void build() throws Exception {
    Weir.build();
  }

  private void script(String text) throws IOException {
    Files.writeString(folder.resolve("job.byzer"), text);
  }

  @Test
  void standardOutputHoldsOnlyTheResultAndNoFileIsLeft(@TempDir Path elsewhere) throws Exception {
    script(
        """
        \uFEFFset who="nobody" where type="defaultParam";\r
        register ScriptUDF.`` as loud where lang="java" and code='''
          public class UDF { public String apply(String s) { System.out.println("debug"); return s; } }''';
        create table kept using parquet as select 1 as n;
        select loud('${who}') as `名字`, '${OWNER} ${yesterday}' as run, current_date() as day, n from kept\
        """);
    Path link =
        Files.createSymbolicLink(elsewhere.resolve("weir"), Weir.CHECKOUT.resolve("bin/weir"));
    Path temporary = Files.createDirectory(elsewhere.resolve("tmp"));
    Weir run =
        Weir.run(
            link,
            folder,
            Map.of("WEIR_JAVA_OPTS", "-XX:+UseSerialGC -Djava.io.tmpdir=" + temporary),
            "run",
            "job.byzer",
            "--format",
            "csv",
            "--set",
            "who=a,b=c",
            "--user",
            "ann",
            "--now",
            "2024-03-01",
            "--timing");
    assertThat(run.out())
        .as(run.err())
        .isEqualTo("名字,run,day,n\n\"a,b=c\",ann 2024-02-29,2024-03-01,1\n");
    assertThat(run.err().replaceAll("\\d+ ms", "M ms"))
        .isEqualTo(
            "timing: line 1: M ms\ntiming: line 2: M ms\ntiming: line 4: M ms\ndebug\ntiming: line 5: M ms\n");
    assertThat(folder.toFile().list()).containsExactly("job.byzer");
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void aFailureShowsItsPlaceAndNoSecret() throws Exception {
    script("set key='WEIR_KEY' where type='env';\nselect 1,\n  int('${key}');");
    Path launcher = Weir.CHECKOUT.resolve("bin/weir");
    Weir quiet = Weir.run(launcher, folder, Map.of("WEIR_KEY", "hunter22"), "run", "job.byzer");
    assertThat(quiet.status()).isEqualTo(1);
    assertThat(quiet.out()).isEmpty();
    assertThat(quiet.err())
        .contains("--> job.byzer, line 3, column 3\n3 |   int('${key}');\n  |   ^\n")
        .doesNotContain("hunter22", "\tat ");
    assertThat(
            Weir.run(
                    launcher,
                    folder,
                    Map.of("WEIR_KEY", "hunter22"),
                    "run",
                    "job.byzer",
                    "--verbose")
                .err())
        .contains("\tat ", "INFO")
        .doesNotContain("hunter22");
  }

  @Test
  void checkFindsMistakesWithoutStartingSpark() throws Exception {
    script("load csv.`${in}` as t;\nselect * frm t where;");
    Weir check = Weir.run(folder, "check", "job.byzer", "--verbose");
    assertThat(check.status()).isEqualTo(1);
    assertThat(check.err())
        .contains("undefined variable 'in'", "line 2")
        .doesNotContain("SparkContext");
    script("load csv.`${in}` as t;");
    assertThat(Weir.run(folder, "check", "job.byzer", "--set", "in=x"))
        .isEqualTo(new Weir(0, "", ""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          run                              | Missing required parameter
          run none.byzer                   | there is no file none.byzer
          run job.byzer --format xml       | Invalid value for option '--format'
          run job.byzer --now tomorrow     | --now takes a time
          run job.byzer --jar job.byzer    | job.byzer is not a jar
          runn job.byzer                   | Did you mean: weir run
          """)
  void wrongUsageExitsWithTwo(String arguments, String message) throws Exception {
    script("select 1");
    Weir run = Weir.run(folder, arguments.split(" "));
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(message);
  }

  @Test
  void theShellKeepsItsSessionThroughAMistake() throws Exception {
    script(
        """
        set city='北京';
        select '${city};' as city
          as places; -- a comment
        select nothing from places;
        !if "true";
          select concat(city, '\\\\') as city from places as places;
        !fi;
        select * from places\
        """);
    Path out = folder.resolve("out");
    Process shell =
        Weir.command(Weir.CHECKOUT.resolve("bin/weir"), folder, Map.of(), "shell")
            .redirectInput(folder.resolve("job.byzer").toFile())
            .redirectOutput(out.toFile())
            .start();
    String err = new String(shell.getErrorStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(shell.waitFor()).as(err).isEqualTo(1);
    assertThat(err).contains("input 3, line 1", "nothing").doesNotContain("->  ");
    assertThat(out)
        .content(StandardCharsets.UTF_8)
        .isEqualTo("city\n-----\n北京;\n(1 row)\ncity\n------\n北京;\\\n(1 row)\n");
  }
}
