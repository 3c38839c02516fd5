package dev.weir.engine.core;

import dev.weir.engine.files.Locations;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Position;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * Where Delta tables lie: in folders of their own, or by name in the lake, which all owners share.
 */
public record Lake(Optional<String> folder, Locations locations) {
  public static final String SETTING = "streaming.datalake.path";

  private static final Pattern NAME =
      Pattern.compile("(?:([\\p{L}\\p{N}_-]+)\\.)?([\\p{L}\\p{N}_-]+)");

  /** Returns the folder of the table that a path names. */
  public String folderOf(String path, Position place) {
    return folder.isEmpty()
        ? locations.resolve(path, place)
        : root(place) + "/" + nameOf(path, place).replace('.', '/');
  }

  /** Resolves a path that SQL names, after its format if it has one. */
  public String pathInSql(String format, String path, Position place) {
    boolean inLake = format.equals("delta") && !path.contains("/") && folder.isPresent();
    if (inLake && locations.isShared(folder.get())) {
      return locations.sharedLake().orElseThrow() + "/" + nameOf(path, place).replace('.', '/');
    }
    return inLake ? folderOf(path, place) : locations.resolve(path, place);
  }

  public String root(Position place) {
    return StringUtils.stripEnd(
        locations.resolveUnlessShared(
            folder.orElseThrow(() ->
                new ScriptException(
                    place, "there is no lake; the setting " + SETTING + " names its folder")),
            place),
        "/");
  }

  /** Returns a table's name in the lake with its database. */
  public static String nameOf(String path, Position place) {
    Matcher name = NAME.matcher(path);
    if (!name.matches()) {
      throw new ScriptException(
          place,
          "a table in the lake is named database.table, not '%s'".formatted(path),
          "with the option mode=\"path\" it is a folder outside the lake");
    }
    return Objects.requireNonNullElse(name.group(1), "default") + "." + name.group(2);
  }
}
