package dev.weir.engine.functions.compile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.google.common.collect.Iterables;
import com.google.common.collect.MoreCollectors;
import dev.weir.engine.core.UserJars;
import java.io.IOException;
import java.lang.classfile.ClassFile;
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
    return compile(UNIT, jars, /* forCluster= */ false);
  }

  private CompiledCode compile(CodeUnit unit, List<Path> jars, boolean forCluster)
      throws Exception {
    try (UserJars user = new UserJars(jars, forCluster)) {
      return new Compiler(user, folder.resolve("cache")).compile(unit);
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
  void codeForAClusterKeepsToItsJava() throws Exception {
    byte[] compiled =
        Iterables.getOnlyElement(
            compile(UNIT, List.of(), /* forCluster= */ true).classes().values());
    assertThat(ClassFile.of().parse(compiled).majorVersion()).isEqualTo(ClassFile.JAVA_21_VERSION);

    CodeUnit newer =
        new CodeUnit(Language.JAVA, "class A { Object a = ScopedValue.newInstance(); }", false);
    assertThat(compile(newer, List.of(), /* forCluster= */ false).classes()).hasSize(1);
    assertThatExceptionOfType(CompileException.class)
        .isThrownBy(() -> compile(newer, List.of(), /* forCluster= */ true));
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
