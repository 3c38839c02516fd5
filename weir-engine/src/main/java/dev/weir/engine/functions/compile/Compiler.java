package dev.weir.engine.functions.compile;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import dev.weir.engine.core.UserJars;
import dev.weir.engine.core.Version;
import dev.weir.engine.runtime.UserCode;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.apache.commons.lang3.StringUtils;

/**
 * Compiles source once: the classes are kept in the user's cache folder, under all that shaped
 * them.
 */
public final class Compiler {
  /** Raised whenever the same source would compile to other classes. */
  private static final int CACHE_FORMAT = 1;

  private static final int PACKAGE_HASH_LENGTH = 24;
  private static final String CLASS_SUFFIX = ".class";

  private final UserJars jars;
  private final Path folder;

  public Compiler(UserJars jars, Path cache) {
    this.jars = jars;
    this.folder = cache.resolve("functions");
  }

  public static Path usersCache() {
    String chosen = System.getProperty("weir.cache", System.getenv("WEIR_CACHE"));
    String usual =
        StringUtils.defaultIfEmpty(
            System.getenv("XDG_CACHE_HOME"), System.getProperty("user.home") + "/.cache");
    return StringUtils.isEmpty(chosen) ? Path.of(usual, "weir") : Path.of(chosen);
  }

  public CompiledCode compile(CodeUnit unit) throws CompileException, IOException {
    List<Object> identity =
        List.of(
            CACHE_FORMAT,
            Version.current(),
            Runtime.version(),
            scala.util.Properties.versionNumberString(),
            jars.fingerprint(),
            unit.language(),
            unit.bareEntry(),
            unit.text());
    String hash =
        Hashing.sha256()
            .hashString(identity.toString(), UTF_8)
            .toString()
            .substring(0, PACKAGE_HASH_LENGTH);
    String packageName = UserCode.ROOT_PACKAGE + ".v" + hash;
    Path cached = folder.resolve(hash + ".jar");
    Map<String, byte[]> classes = read(cached);
    if (classes.isEmpty()) {
      Map<String, byte[]> compiled =
          unit.language() == Language.JAVA
              ? JavaCompilation.compile(unit, packageName, jars.classPath())
              : ScalaCompilation.compile(unit, packageName, jars.classPath());
      classes = Map.copyOf(Maps.transformValues(compiled, PublicClasses::of));
      write(cached, classes);
    }
    return new CompiledCode(packageName, classes);
  }

  /** Returns no classes if the file is missing or damaged. */
  private static Map<String, byte[]> read(Path jar) {
    Map<String, byte[]> classes = new HashMap<>();
    try (ZipFile index = new ZipFile(jar.toFile());
        ZipInputStream in =
            new ZipInputStream(new BufferedInputStream(Files.newInputStream(jar)))) {
      for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
        classes.put(
            entry
                .getName()
                .substring(0, entry.getName().length() - CLASS_SUFFIX.length())
                .replace('/', '.'),
            in.readAllBytes());
      }
      return classes.size() == index.size() ? classes : Map.of();
    } catch (IOException unusable) {
      return Map.of();
    }
  }

  private void write(Path jar, Map<String, byte[]> classes) {
    try {
      // Owner only: code may hold secrets, and whoever can write here can run code as this user.
      Files.createDirectories(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      Path partial = Files.createTempFile(folder, "partial", ".tmp");
      try (ZipOutputStream out =
          new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(partial)))) {
        for (Map.Entry<String, byte[]> entry : classes.entrySet()) {
          out.putNextEntry(new ZipEntry(entry.getKey().replace('.', '/') + CLASS_SUFFIX));
          out.write(entry.getValue());
        }
      }
      Files.move(partial, jar, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException readOnly) {
      // Without a cache, the next run merely compiles again.
    }
  }
}
