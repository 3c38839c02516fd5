package dev.weir.engine.functions.compile;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.MoreCollectors;
import dev.weir.engine.core.UserJars;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompilerTest {
  private static final CodeUnit UNIT = new CodeUnit(Language.JAVA, "class A {}", false);

  @TempDir Path folder;

  private CompiledCode compile(List<Path> jars) throws Exception {
    try (UserJars user = new UserJars(jars)) {
      return new Compiler(user, folder.resolve("cache")).compile(UNIT);
    }
  }

  private Path cached() throws IOException {
    try (Stream<Path> files = Files.list(folder.resolve("cache/functions"))) {
      return files.collect(MoreCollectors.onlyElement());
    }
  }

  private static void writeJar(Path jar, String entry) throws IOException {
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
      out.putNextEntry(new ZipEntry(entry));
    }
  }

  @Test
  void aSecondRunTakesWhatIsInTheCache() throws Exception {
    compile(List.of());
    assertThat(Files.getPosixFilePermissions(cached().getParent()))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    writeJar(cached(), "FromCache.class");
    assertThat(compile(List.of()).classes()).containsOnlyKeys("FromCache");
  }

  @Test
  void aDamagedCacheIsCompiledAgain() throws Exception {
    Set<String> classes = compile(List.of()).classes().keySet();
    Files.write(cached(), Arrays.copyOf(Files.readAllBytes(cached()), 100));
    assertThat(compile(List.of()).classes()).containsOnlyKeys(classes);
  }

  @Test
  void aChangedJarGivesAnotherVersion() throws Exception {
    Path jar = folder.resolve("library.jar");
    writeJar(jar, "a.txt");
    String before = compile(List.of(jar)).packageName();
    writeJar(jar, "b.txt");
    assertThat(compile(List.of(jar)).packageName()).isNotEqualTo(before);
  }
}
