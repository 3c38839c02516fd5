package dev.weir.engine.script;

import dev.weir.engine.core.RunningStream;
import dev.weir.engine.core.Workspace;
import java.util.Optional;

/** The failures of a session's streams in the background, as mistakes in their statements. */
public final class StreamFailures {
  private final Workspace workspace;

  public StreamFailures(Workspace workspace) {
    this.workspace = workspace;
  }

  /** Waits until all have stopped, or throws the first failure. */
  public void awaitAll() {
    workspace.streams().awaitAll(Failures.in(workspace)::explain);
  }

  /** Throws the first that has come since the last call. */
  public void throwIfAny() {
    workspace.streams().failIfAnyFailed(Failures.in(workspace)::explain);
  }

  /** Returns one stream's, which is then thrown nowhere. */
  public Optional<RuntimeException> take(RunningStream stream) {
    return workspace.streams().takeFailureOf(stream, Failures.in(workspace)::explain);
  }
}
