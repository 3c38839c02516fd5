package dev.weir.server.access;

import com.google.common.base.CharMatcher;
import dev.weir.engine.files.Locations;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.file.DirectoryStream;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * Folders that are granted, each with all that lies under it. A link counts as what it leads to.
 */
record Folders(List<String> granted) {
  /** What Weir and its formats write there says which other files to read or move. */
  private static final Pattern RESERVED =
      Pattern.compile("(?i)(^|/)(_delta_log|_spark_metadata|_checkpoint|\\.weir-[^/]*)(/|$)");

  private static final Pattern URL = Pattern.compile("^[A-Za-z][A-Za-z0-9+.-]*:");
  private static final CharMatcher GLOB = CharMatcher.anyOf("*?[]{}\\");

  static boolean isReserved(String path) {
    return RESERVED.matcher(path).find();
  }

  static boolean areSame(String folder, String path) {
    Optional<Path> local = local(path);
    return local.isPresent()
        ? local(folder).map(Folders::real).equals(local.map(Folders::real))
        : StringUtils.stripEnd(folder, "/").equals(StringUtils.stripEnd(path, "/"));
  }

  boolean cover(String path) {
    if (Locations.climbs(path)) {
      return false;
    }
    Optional<Path> local = local(path);
    if (local.isEmpty()) {
      return !path.regionMatches(true, 0, "file:", 0, 5)
          && granted.stream()
              .anyMatch(folder ->
                  (path + "/").startsWith(StringUtils.stripEnd(folder, "/") + "/")
                      && URL.matcher(folder).find());
    }
    List<Path> roots =
        granted.stream().flatMap(folder -> local(folder).stream()).map(Folders::real).toList();
    try {
      return staysIn(roots, starts(local.get()));
    } catch (IOException | UncheckedIOException unreadable) {
      return false;
    }
  }

  private static Optional<Path> local(String path) {
    String plain = Locations.withoutFileScheme(path);
    return plain.matches("(?s)/(?!/)[^\\x00]*") ? Optional.of(Path.of(plain)) : Optional.empty();
  }

  /** Returns places that hold all that a path or a glob can match. */
  private static List<Path> starts(Path path) throws IOException {
    Path fixed = path.getRoot();
    for (Path part : path) {
      String name = part.toString();
      if (GLOB.matchesAnyOf(name)) {
        // The rest is the name of what is written there, if it is no pattern.
        List<Path> starts = new ArrayList<>(List.of(path));
        if (name.matches("[^\\[\\]{}\\\\]*") && Files.isDirectory(fixed)) {
          try (DirectoryStream<Path> matches = Files.newDirectoryStream(fixed, name)) {
            matches.forEach(starts::add);
          }
        } else if (!Files.exists(path)) {
          starts.add(fixed);
        }
        return List.copyOf(starts);
      }
      fixed = fixed.resolve(part);
    }
    return List.of(path);
  }

  private static boolean staysIn(List<Path> roots, List<Path> starts) throws IOException {
    Set<Path> seen = new HashSet<>();
    Deque<Path> open = new ArrayDeque<>(starts);
    while (!open.isEmpty()) {
      Path place = real(open.pop());
      if (roots.stream().noneMatch(place::startsWith)) {
        return false;
      }
      if (seen.add(place) && Files.isDirectory(place)) {
        addLinksUnder(place, open);
      }
    }
    return true;
  }

  private static void addLinksUnder(Path folder, Collection<Path> links) throws IOException {
    Files.walkFileTree(
        folder,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (attributes.isSymbolicLink()) {
              links.add(file);
            }
            return FileVisitResult.CONTINUE;
          }

          // What has just been removed, or cannot be listed, cannot be read either.
          @Override
          public FileVisitResult visitFileFailed(Path file, IOException failure) {
            return FileVisitResult.CONTINUE;
          }
        });
  }

  /**
   * Follows links as far as the path exists. One that leads nowhere yet says where a write would
   * go.
   */
  private static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (NoSuchFileException missing) {
      return missing(path);
    } catch (IOException unreadable) {
      return Files.isSymbolicLink(path) ? path.getRoot() : missing(path);
    }
  }

  private static Path missing(Path path) {
    Path parent = real(path.resolveSibling(""));
    try {
      return Files.isSymbolicLink(path)
          ? real(parent.resolve(Files.readSymbolicLink(path)))
          : parent.resolve(path.getFileName()).normalize();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
