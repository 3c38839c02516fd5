package dev.weir.engine;

import dev.weir.engine.core.Workspace;
import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A session's workspace, which is made, and starts Spark, when it is first needed. */
final class LazyWorkspace implements Closeable {
  private final Supplier<Workspace> open;
  private volatile @Nullable Workspace workspace;

  LazyWorkspace(Supplier<Workspace> open) {
    this.open = open;
  }

  synchronized Workspace get() {
    if (workspace == null) {
      workspace = open.get();
    }
    workspace.functions().refresh();
    return workspace;
  }

  Optional<Workspace> ifStarted() {
    return Optional.ofNullable(workspace);
  }

  @Override
  public synchronized void close() throws IOException {
    if (workspace != null) {
      workspace.close();
    }
  }
}
