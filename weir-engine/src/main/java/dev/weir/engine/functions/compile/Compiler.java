package dev.weir.engine.functions.compile;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import dev.weir.engine.core.UserJars;
import dev.weir.engine.core.Version;
import dev.weir.engine.runtime.UserCode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;

/**
 * Compiles source once: the classes are kept in the user's cache folder, under all that shaped
 * them.
 */
public final class Compiler {
  /** Raised whenever the same source would compile to other classes. */
  private static final int CACHE_FORMAT = 2;

  private static final int PACKAGE_HASH_LENGTH = 24;
  private static final long MOST_CACHED_BYTES = 32 << 20;

  private final UserJars jars;
  private final ClassCache cache;

  public Compiler(UserJars jars, Path cache) {
    this.jars = jars;
    this.cache = new ClassCache(cache.resolve("functions"), MOST_CACHED_BYTES);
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
            jars.javaRelease(),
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

    Map<String, byte[]> classes = cache.read(hash);
    if (classes.isEmpty()) {
      Map<String, byte[]> compiled =
          unit.language() == Language.JAVA
              ? JavaCompilation.compile(unit, packageName, jars)
              : ScalaCompilation.compile(unit, packageName, jars.classPath());
      classes =
          Map.copyOf(
              Maps.transformValues(
                  compiled, bytes -> StoppableClasses.of(PublicClasses.of(bytes))));
      cache.write(hash, classes);
    }
    return new CompiledCode(packageName, classes);
  }
}
