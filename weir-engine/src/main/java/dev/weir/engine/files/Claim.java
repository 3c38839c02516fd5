package dev.weir.engine.files;

import java.io.Closeable;
import java.io.IOException;

/** The sole right to change a path. It ends when it is closed, or when its process does. */
public interface Claim extends Closeable {
  /** Fails if another process has given this one up for dead, and may be at work in its place. */
  void verify() throws IOException;
}
