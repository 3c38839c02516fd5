package dev.weir.engine.models.store;

import static java.util.stream.Collectors.joining;

import dev.weir.engine.access.Access;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.StagedSave;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.files.Destination;
import dev.weir.engine.files.StoredPaths;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.Options;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * The path that {@code train} writes to, in Byzer's layout: each training in {@code _model_N}, or
 * in the folder itself. Nothing in it names its own place, so it can be moved or copied.
 */
public final class ModelFolder {
  public static final Option<Boolean> KEEP_VERSION =
      Option.flag(
          "keepVersion", "Whether each training is kept as a new version; true by default.");
  public static final Option<Integer> VERSION =
      Option.count("modelVersion", "The version to use; the latest training by default.", 0);

  public static final Option<Integer> INDEX = Option.count("index", "The same as modelVersion.", 0);

  /** AutoML keeps each of its algorithms in a folder of this prefix, laid out the same way. */
  static final String MEMBER = "__auto_ml__";

  public static final String AUTO_ML = "AutoML";

  static final String NUMBERED = "_model_";

  private final Workspace workspace;
  private final Invocation invocation;
  private final Path root;
  private final FileSystem files;

  public ModelFolder(Workspace workspace, Invocation invocation) throws IOException {
    this.workspace = workspace;
    this.invocation = invocation;
    Configuration hadoop = workspace.sql().hadoop();
    Path given = new Path(pathOf(invocation));
    this.files = given.getFileSystem(hadoop);
    this.root = files.makeQualified(given);
    StoredPaths.settle(pathOf(invocation), hadoop);
  }

  private static String pathOf(Invocation invocation) {
    return invocation.locations().resolve(invocation.path());
  }

  /** Returns the step of a training. A dry run makes the checks, and notes the model as to come. */
  public static Step writing(Invocation invocation, Step.Action train, Step.Action checks) {
    String path = pathOf(invocation);
    return Step.of(train)
        .rehearsedBy(workspace -> {
          workspace.rehearseTraining(path);
          return checks.run(workspace);
        })
        .needing(Access.Kind.WRITE_PATH, path);
  }

  /** Returns a step that reads a model, which a dry run skips if it would have trained it. */
  public static Step reading(Invocation invocation, Step.Action use) {
    String path = pathOf(invocation);
    return Step.of(
            workspace -> {
              workspace.refuseUntrained(path);
              return use.run(workspace);
            })
        .needing(Access.Kind.READ_PATH, path);
  }

  /** Returns every training, oldest first. There is at least one. */
  public List<Training> history() throws IOException {
    List<Training> found = trainings();
    if (found.isEmpty()) {
      Rendered path = invocation.path();
      throw new ScriptException(
          path.position(),
          "there is no model at '%s': %s"
              .formatted(
                  path,
                  files.exists(root) ? "nothing was trained there" : "the path does not exist"),
          "give the path that 'train' was given");
    }
    return found;
  }

  private List<Training> named() throws IOException {
    Options options = invocation.options();
    Optional<Integer> version = options.find(VERSION).or(() -> options.find(INDEX));
    List<Training> history = history();
    int wanted = version.map(number -> 2 * number).orElse(history.getLast().order());
    List<Training> parts = history.stream().filter(part -> part.order() == wanted).toList();
    if (parts.isEmpty()) {
      String kept =
          history.stream()
              .flatMap(training -> training.version().stream())
              .distinct()
              .map(String::valueOf)
              .collect(joining(", "));
      throw new ScriptException(
          invocation.path().position(),
          "the model at '%s' has no version %d; %s"
              .formatted(
                  invocation.path(),
                  version.orElseThrow(),
                  kept.isEmpty() ? "it keeps no versions" : "its versions are " + kept));
    }
    return parts;
  }

  /** Returns the training that the statement's options name, which must be one of this operator. */
  public Training open(String kind) throws IOException {
    return openAll(kind).get(0);
  }

  /** Likewise, with all the parts that one of AutoML has. */
  public List<Training> openAll(String kind) throws IOException {
    List<Training> parts = named();
    requireKind(invocation.path(), parts.get(0).kind().orElse(kind), kind);
    parts.forEach(Training::verify);
    return parts;
  }

  /** Returns the operator of the training that the statement's options name, if it is known. */
  public Optional<String> kind() throws IOException {
    return named().get(0).kind();
  }

  public static void requireKind(Rendered path, String saved, String wanted) {
    if (!saved.equals(wanted)) {
      throw new ScriptException(
          path.position(),
          "the model at '%s' was trained by %s, not by %s".formatted(path, saved, wanted));
    }
  }

  /** Begins a training, of which nothing shows until it is published. */
  public Draft draft(boolean numbered) throws IOException {
    Destination destination =
        invocation.locations().destination(invocation.path(), workspace.sql().hadoop());
    if (destination.isFile()) {
      throw new ScriptException(
          invocation.path().position(),
          "the path '%s' is a file, and a model is a folder".formatted(invocation.path()));
    }
    return new Draft(this, new StagedSave(workspace, destination, invocation.caller()), numbered);
  }

  FileSystem files() {
    return files;
  }

  Path root() {
    return root;
  }

  Rendered written() {
    return invocation.path();
  }

  int newestVersion() throws IOException {
    return unordered().stream()
        .flatMap(training -> training.version().stream())
        .max(Integer::compare)
        .orElse(-1);
  }

  private List<Training> trainings() throws IOException {
    return unordered().stream()
        .sorted(Comparator.comparingInt(Training::order).thenComparing(Training::relative))
        .toList();
  }

  List<Training> unordered() throws IOException {
    List<Training> found = new ArrayList<>();
    if (files.exists(root) && files.getFileStatus(root).isDirectory()) {
      collect(root, "", found);
    }
    return found;
  }

  private void collect(Path folder, String relative, List<Training> found) throws IOException {
    boolean holdsOne = false;
    for (FileStatus entry : files.listStatus(folder)) {
      String name = entry.getPath().getName();
      holdsOne |=
          name.equals(Manifest.FILE)
              || (name.equals("meta") && files.exists(new Path(folder, Fit.FOLDER)));
      if (name.matches(NUMBERED + "\\d{1,9}")) {
        Optional<Integer> version = Optional.of(Integer.valueOf(name.substring(NUMBERED.length())));
        found.add(new Training(files, entry.getPath(), written(), relative + "/" + name, version));
      } else if (name.startsWith(MEMBER) && relative.isEmpty()) {
        collect(entry.getPath(), "/" + name, found);
      }
    }
    if (holdsOne) {
      found.add(new Training(files, folder, written(), relative, Optional.empty()));
    }
  }
}
