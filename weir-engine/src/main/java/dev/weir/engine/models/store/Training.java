package dev.weir.engine.models.store;

import dev.weir.engine.catalyst.SparkFailure;
import dev.weir.engine.files.Locations;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** One saved run of {@code train}: a folder that holds {@code model} and {@code meta}. */
public final class Training {
  private final FileSystem files;
  private final Path folder;
  private final Rendered root;
  private final String relative;
  private final Optional<Integer> version;

  Training(
      FileSystem files, Path folder, Rendered root, String relative, Optional<Integer> version) {
    this.files = files;
    this.folder = folder;
    this.root = root;
    this.relative = relative;
    this.version = version;
  }

  /** Reads from a training's folder. */
  @FunctionalInterface
  public interface Reading<T> {
    T from(FileSystem files, Path folder) throws IOException;
  }

  /** Returns the folder as seen from the path that was trained into, such as {@code /_model_2}. */
  public String relative() {
    return relative;
  }

  public Optional<Integer> version() {
    return version;
  }

  /** Returns a folder's name as Spark's readers need it, who take every path for a pattern. */
  public static String forSpark(Path folder) {
    return Locations.literalPattern(folder.toString());
  }

  /** Returns the algorithm, if this is a part of a training by AutoML. */
  public Optional<String> member() {
    return Optional.of(relative)
        .filter(name -> name.startsWith("/" + ModelFolder.MEMBER))
        .map(name ->
            StringUtils.substringBefore(name.substring(1 + ModelFolder.MEMBER.length()), "/"));
  }

  /** Returns the operator that was trained, unless Byzer did so. */
  public Optional<String> kind() {
    return member()
        .map(algorithm -> ModelFolder.AUTO_ML)
        .or(() -> read(Manifest::read).map(Manifest::kind));
  }

  public Optional<String> fact(String name) {
    return read(Manifest::read).map(manifest -> manifest.facts().get(name));
  }

  /** A training without a number lies between the version before it and the next. */
  int order() {
    return version
        .map(number -> 2 * number)
        .orElseGet(() -> 2 * read(Manifest::read).map(Manifest::after).orElse(-1) + 1);
  }

  /** Makes sure that every file is as it was saved. */
  void verify() {
    try {
      Optional<Manifest> manifest = Manifest.read(files, folder);
      if (manifest.isPresent()) {
        manifest.get().verify(files, folder);
      }
    } catch (IOException failure) {
      throw unreadable(failure);
    }
  }

  /** Whatever goes wrong in the reading is reported as a fault of this model. */
  public <T> T read(Reading<T> reading) {
    try {
      return reading.from(files, folder);
    } catch (ScriptException explained) {
      throw explained;
    } catch (Exception failure) { // Spark throws checked exceptions without declaring them.
      throw unreadable(failure);
    }
  }

  private ScriptException unreadable(Exception failure) {
    return new ScriptException(
        root.position(),
        "cannot open the model in '%s%s': %s"
            .formatted(
                StringUtils.stripEnd(root.text(), "/"),
                relative,
                failure.getClass() == IOException.class
                    ? failure.getMessage()
                    : SparkFailure.of(failure).sentence()),
        version.orElse(0) > 0 ? "modelVersion picks an earlier version" : "");
  }
}
