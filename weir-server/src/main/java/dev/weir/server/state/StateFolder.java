package dev.weir.server.state;

import dev.weir.engine.core.Recipe;
import dev.weir.lang.template.StoredVariables;
import dev.weir.server.config.ConfigException;
import dev.weir.server.config.PrivateFiles;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** The folder in which a server keeps what outlasts it. One server at a time can use it. */
public final class StateFolder implements Closeable {
  /** A stream to start again. */
  public record Stream(String name, Recipe recipe) {}

  private static final String HOMES = "homes";

  private final Path folder;
  private final FileChannel lock;

  public StateFolder(Path folder) throws IOException {
    if (Files.isRegularFile(folder)) {
      throw new ConfigException(folder + " is a file, and the state needs a folder");
    }
    this.folder = PrivateFiles.folder(folder.toAbsolutePath().normalize());
    this.lock =
        FileChannel.open(
            folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    if (lock.tryLock() == null) {
      lock.close();
      throw new ConfigException(
          "another server is using " + this.folder + "; give this one its own with --state");
    }
  }

  public Path homes() {
    return folder.resolve(HOMES);
  }

  /** Returns a recipe whose home, if it lies in this folder, moves with it. */
  public Recipe portable(Recipe recipe) {
    return recipe.home().startsWith(homes() + "/")
        ? withHome(recipe, recipe.home().substring((folder + "/").length()))
        : recipe;
  }

  /** Undoes {@link #portable}. */
  public Recipe here(Recipe stored) {
    return stored.home().startsWith(HOMES + "/")
        ? withHome(stored, folder + "/" + stored.home())
        : stored;
  }

  private static Recipe withHome(Recipe recipe, String home) {
    return new Recipe(recipe.owner(), home, recipe.lines(), recipe.secrets());
  }

  public AuditLog auditLog() throws IOException {
    return new AuditLog(folder.resolve("audit.jsonl"));
  }

  public Shelf<StoredVariables> variables() {
    return new Shelf<>(folder.resolve("variables"), StoredVariables.class);
  }

  /** By their names in lower case. */
  public Shelf<Recipe> functions() {
    return new Shelf<>(folder.resolve("functions"), Recipe.class);
  }

  /** By their ids. */
  public Shelf<Stream> streams() {
    return new Shelf<>(folder.resolve("streams"), Stream.class);
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
