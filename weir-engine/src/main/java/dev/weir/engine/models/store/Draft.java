package dev.weir.engine.models.store;

import dev.weir.engine.core.StagedSave;
import dev.weir.engine.files.Journal;
import dev.weir.lang.errors.ScriptException;
import java.io.Closeable;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A training in the making. All its files appear together, or none of them. */
public final class Draft implements Closeable {
  private static final String UNNUMBERED = ModelFolder.NUMBERED + "draft";

  private final ModelFolder target;
  private final FileSystem files;
  private final StagedSave save;
  private final boolean numbered;
  private final Map<String, Part> parts = new LinkedHashMap<>();

  Draft(ModelFolder target, StagedSave save, boolean numbered) {
    this.target = target;
    this.files = target.files();
    this.save = save;
    this.numbered = numbered;
  }

  /** One operator's share of the training. */
  public final class Part {
    private final String member;
    private final String kind;
    private final Map<String, String> facts = new TreeMap<>();

    private Part(String member, String kind) {
      this.member = member;
      this.kind = kind;
    }

    /** Returns where to write {@code model}, {@code meta} and the like. */
    public Path folder() {
      return new Path(save.files().folder() + member + (numbered ? "/" + UNNUMBERED : ""));
    }

    public FileSystem files() {
      return files;
    }

    /** Returns what {@link Training#relative} will. It holds only until the draft is published. */
    public String relative() throws IOException {
      return member + (numbered ? "/" + ModelFolder.NUMBERED + (target.newestVersion() + 1) : "");
    }

    public void note(String fact, String value) {
      facts.put(fact, value);
    }
  }

  public Part part(String kind) {
    return parts.computeIfAbsent("", member -> new Part(member, kind));
  }

  /** Returns the share of one of AutoML's algorithms. */
  public Part member(String kind) {
    return parts.computeIfAbsent("/" + ModelFolder.MEMBER + kind, member -> new Part(member, kind));
  }

  public void publish() throws IOException {
    Set<String> replaced = new HashSet<>();
    for (Part part : parts.values()) {
      Manifest.write(files, part.folder(), part.kind, target.newestVersion(), part.facts);
      if (!numbered) {
        Stream.of(files.listStatus(part.folder()))
            .forEach(entry -> replaced.add(part.member + "/" + entry.getPath().getName()));
      } else if (!files.rename(part.folder(), new Path(save.files().folder() + part.relative()))) {
        throw new IOException("cannot rename " + part.folder());
      }
    }
    if (!numbered) {
      addEarlierTraining(replaced);
    }
    Journal plan =
        save.files()
            .plan(old ->
                replaced.stream().anyMatch(part -> ("/" + old + "/").startsWith(part + "/")));
    // The manifest goes first, so that a reader who comes between two moves finds files missing.
    List<String> added =
        plan.added().stream()
            .sorted(Comparator.comparing(file -> !file.endsWith(Manifest.FILE)))
            .toList();
    save.commit(new Journal(plan.version(), plan.removed(), added));
  }

  /** Where there is no earlier training, a folder named like the new ones is someone else's. */
  private void addEarlierTraining(Set<String> replaced) throws IOException {
    List<Training> earlier =
        target.unordered().stream().filter(training -> training.version().isEmpty()).toList();
    for (String name : earlier.isEmpty() ? replaced : Set.<String>of()) {
      if (files.exists(new Path(target.root() + name))) {
        throw new ScriptException(
            target.written().position(),
            "this would replace '%s%s', which no training wrote".formatted(target.written(), name),
            "give the model a folder of its own");
      }
    }
    for (Training training : earlier) {
      if (replaced.stream().noneMatch(name -> name.endsWith("/model"))
          && files.exists(new Path(target.root() + training.relative() + "/model"))) {
        throw new ScriptException(
            target.written().position(),
            "this would replace the model in '%s'".formatted(target.written()),
            "give each operator a folder of its own");
      }
      Stream.of("model", "meta", Manifest.FILE)
          .forEach(name -> replaced.add(training.relative() + "/" + name));
    }
  }

  @Override
  public void close() throws IOException {
    save.close();
  }
}
