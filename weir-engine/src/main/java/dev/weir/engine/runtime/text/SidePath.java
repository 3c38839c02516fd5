package dev.weir.engine.runtime.text;

import dev.weir.engine.runtime.SharedHadoop;
import java.io.Serializable;

/** The folder that takes a stream's malformed and late events. */
public record SidePath(String folder, SharedHadoop hadoop) implements Serializable {
  /** Returns the running task's file for malformed events. */
  public SideFile malformed() {
    return new SideFile(folder + "/malformed", hadoop);
  }

  public SideFile late() {
    return new SideFile(folder + "/late", hadoop);
  }
}
