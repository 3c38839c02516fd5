package dev.weir.engine.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs Jazzer on each of {@link Targets}. {@code -Dfuzz.runs} and {@code -Dseed} make it search
 * further; an input that fails is left under {@code target}.
 */
@Tag("long")
class FuzzTest {
  private static final int RUNS = Integer.getInteger("fuzz.runs", 20_000);

  private static final Pattern NEEDED_JARS =
      Pattern.compile(
          "weir|jazzer|joda|icu4j|guava|antlr4|slf4j-api|json4s|jackson-(core|databind|annotations|module-scala)"
              + "|commons-(text|lang3)|scala-(library|reflect)|spark-(sql-api|common-utils|unsafe)|kryo|paranamer|log4j-(api|core)");

  @TempDir Path folder;

  @Test
  void scripts() throws Exception {
    List<String> cases = new ArrayList<>();
    try (Stream<Path> scripts = Files.list(Path.of("src/test/scripts"))) {
      for (Path script : scripts.sorted().toList()) {
        cases.addAll(List.of(Files.readString(script).split("-- case: .*")));
      }
    }
    fuzz(Targets.Scripts.class, cases);
  }

  @Test
  void templates() throws Exception {
    fuzz(
        Targets.Templates.class,
        List.of(
            "$a ${a} $!none \\$a #[[ $a ]]# -- $a\n /*+ $a */",
            "#set($n = ($a + 2) * 3 % 2 / 1 - 1.5) #if($n > 1 && !$b) 1 #elseif($a == '1') 2 #{else} 3 #end",
            "#foreach($x in $b.split(\",\")) ${x.toUpperCase()} $foreach.index #end",
            "#foreach($x in [1..3]) #set($b = \"$b$x\") #end ${b.substring(1, 2).replace('x', \"$a\")}",
            "${date.minusDays(1).plusMonths(2).toString('yyyy-MM-dd')} ${template.get('b', 1, [2, true])}"));
  }

  @Test
  void schemas() throws Exception {
    fuzz(
        Targets.Types.class,
        List.of(
            "st(field(id,long),field(tags,array(map(string,st(field(x,decimal))))))",
            "id bigint, tags array<struct<x:decimal(6,2)>>"));
  }

  private void fuzz(Class<?> target, List<String> examples) throws Exception {
    Path corpus = Files.createDirectory(folder.resolve("corpus"));
    for (int index = 0; index < examples.size(); index++) {
      Files.writeString(corpus.resolve("example" + index), examples.get(index));
    }
    Path log = folder.resolve("log");
    Process jazzer =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin/java").toString(),
                "-Xmx512m",
                "-cp",
                classPath(),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + target.getName(),
                "--instrumentation_includes=dev.weir.**",
                "--custom_hook_excludes=scala.**:org.**:com.**",
                // A template may hold patterns of its own.
                "--disabled_hooks=com.code_intelligence.jazzer.sanitizers.RegexInjection",
                "--reproducer_path=" + folder,
                "-artifact_prefix=target/",
                "-seed=" + Long.getLong("seed", 1),
                "-runs=" + RUNS,
                "-max_len=1024",
                "-timeout=60",
                corpus.toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      assertThat(jazzer.waitFor()).as(() -> endOf(log)).isZero();
      assertThat(endOf(log)).contains("Done " + RUNS + " runs");
    } finally {
      jazzer.destroyForcibly();
    }
  }

  /** Jazzer reads every class that it can reach, and all of Spark's would take minutes. */
  private static String classPath() {
    return Splitter.on(File.pathSeparator)
        .splitToStream(System.getProperty("java.class.path"))
        .filter(entry ->
            !entry.endsWith(".jar") || NEEDED_JARS.matcher(new File(entry).getName()).lookingAt())
        .collect(Collectors.joining(File.pathSeparator));
  }

  private static String endOf(Path log) {
    try {
      return StringUtils.right(new String(Files.readAllBytes(log), UTF_8), 6000);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
