package dev.weir.engine.files;

import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URL;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Turns the paths in a script into real ones. With a home, all of them lie under it. */
public final class Locations {
  private static final Pattern URL = Pattern.compile("^[A-Za-z][A-Za-z0-9+.-]*:/");

  private final String home;
  private final Optional<String> shared;

  /** Which URLs may lie outside the home. */
  private final Predicate<String> admitted;

  /** The shared folder is the engine's lake, which lies under nobody's home. */
  public Locations(Optional<String> home, Optional<String> shared) {
    this(home.map(Locations::asHome).orElse(""), shared, url -> false);
  }

  private Locations(String home, Optional<String> shared, Predicate<String> admitted) {
    this.home = home;
    this.shared = shared;
    this.admitted = admitted;
  }

  /** Returns a folder from the root, with a closing slash. */
  public static String asHome(String folder) {
    return StringUtils.stripEnd(absolute(folder), "/") + "/";
  }

  private static String absolute(String path) {
    return URL.matcher(path).find()
        ? path
        : new File(path).toPath().toAbsolutePath().normalize().toString();
  }

  /** Returns locations in which every URL stands for itself, for an authorizer to judge. */
  public Locations admittingUrls() {
    return new Locations(home, shared, URL.asPredicate());
  }

  /** Returns the same under another user's home. */
  public Locations under(String otherHome) {
    return new Locations(asHome(otherHome), shared, admitted);
  }

  /** Returns the engine's lake from the root, and without the scheme of local files. */
  public Optional<String> sharedLake() {
    return shared.map(folder -> StringUtils.stripEnd(withoutFileScheme(absolute(folder)), "/"));
  }

  public static String withoutFileScheme(String path) {
    return path.replaceFirst("^file:(//(?=/))?(?=/[^/])", "");
  }

  /**
   * Returns locations in which a URL stands for itself, unless it names the engine's own disk or
   * the store that holds the homes.
   */
  public Locations admitting(String url) {
    URI store = new Path(url).toUri();
    URI homes = new Path(home.isEmpty() ? "/" : home).toUri();
    // A cluster has many names, and a bucket only one.
    boolean holdsHomes =
        homes.getScheme() != null
            && (homes.getScheme().endsWith("hdfs")
                ? store.getScheme().endsWith("hdfs")
                : store.getAuthority() == null
                    || store.getAuthority().equalsIgnoreCase(homes.getAuthority()));
    return holdsHomes || store.getScheme().equals("file")
        ? this
        : new Locations(home, Optional.empty(), admitted.or(url::equals));
  }

  /** Returns the home with a closing slash, or nothing if there is none. */
  public String home() {
    return home;
  }

  public String resolve(Rendered path) {
    return resolve(path.text(), path.position());
  }

  public String resolve(String path, Position place) {
    if (path.isBlank()) {
      throw new ScriptException(place, "the path is empty");
    }
    if (home.isEmpty()) {
      return path;
    }
    boolean standsAlone = path.startsWith(home) || admitted.test(path);
    if (URL.matcher(path).find() && !standsAlone) {
      throw new ScriptException(place, "the URL '" + path + "' lies outside the home folder");
    }
    if (climbs(path)) {
      throw new ScriptException(place, "a path under the home folder cannot contain '..'");
    }
    return standsAlone ? path : home + StringUtils.stripStart(path, "/");
  }

  /** Tells whether a path holds "..", which a glob's braces and escapes could spell too. */
  public static boolean climbs(String path) {
    return List.of(path.replace("\\", "").split("[/{},]", -1)).contains("..");
  }

  public boolean isShared(String folder) {
    return shared.equals(Optional.of(folder));
  }

  public String resolveUnlessShared(String folder, Position place) {
    // A lake's tables are authorized by name, so it cannot be a URL of the script's choice.
    return isShared(folder)
        ? folder
        : new Locations(home, shared, url -> false).resolve(folder, place);
  }

  /** Returns a resolved path with its file system, and from the root. */
  public static String qualified(String path, Configuration hadoop) {
    try {
      return new Path(path).getFileSystem(hadoop).makeQualified(new Path(path)).toString();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /**
   * Returns a path to write to. A folder that holds the home or the working directory is refused.
   */
  public Destination destination(Rendered path, Configuration hadoop) throws IOException {
    Path given = new Path(resolve(path));
    FileSystem files = given.getFileSystem(hadoop);
    Path target = files.makeQualified(given);
    if (holdsVitalFolder(files, target)) {
      throw new ScriptException(
          path.position(),
          "cannot save into '%s', which holds the working or home folder"
              .formatted(target.toUri().getPath()),
          "is a variable in the path empty?");
    }
    if (StoredPaths.isInDeltaTable(target.toString(), hadoop)) {
      throw new ScriptException(
          path.position(),
          "'%s' is a Delta table, which plain files would damage".formatted(path),
          "save as delta, or remove it first with !fs -rm -r");
    }
    return new Destination(files, target);
  }

  /** Tells whether a qualified path is, or holds, the home or the working directory. */
  boolean holdsVitalFolder(FileSystem files, Path target) {
    String prefix = StringUtils.stripEnd(target.toString(), "/") + "/";
    Stream<Path> vital =
        Stream.of(
            files.getWorkingDirectory(),
            files.getHomeDirectory(),
            home.isEmpty() ? files.getWorkingDirectory() : new Path(home));
    return target.isRoot()
        || vital.anyMatch(folder ->
            (folder.makeQualified(files.getUri(), files.getWorkingDirectory()) + "/")
                .startsWith(prefix));
  }

  /** Returns the glob that matches only this path. */
  public static String literalPattern(String path) {
    return path.replaceAll("[\\\\*?\\[\\]{}]", "\\\\$0");
  }
}
