package dev.weir.engine.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Weir's version, as the build wrote it. */
public final class Version {
  private Version() {}

  public static String current() {
    try {
      return Resources.toString(Resources.getResource(Version.class, "version"), UTF_8).strip();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
