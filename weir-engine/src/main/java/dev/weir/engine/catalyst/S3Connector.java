package dev.weir.engine.catalyst;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.Collections;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The S3 connector that Weir brings, and that a cluster may lack. */
final class S3Connector {
  private S3Connector() {}

  /**
   * Lists its jars' URLs, with commas. They are found by package, since they have names like
   * "utils".
   */
  static String jars() {
    return Stream.of("org/apache/hadoop/fs/s3a/", "software/amazon/", "org/reactivestreams/")
        .flatMap(S3Connector::copiesOf)
        .map(folder -> StringUtils.substringBetween(folder.toString(), "jar:", "!/"))
        .collect(joining(","));
  }

  private static Stream<URL> copiesOf(String folder) {
    try {
      return Collections.list(ClassLoader.getSystemResources(folder)).stream()
          .filter(copy -> copy.getProtocol().equals("jar"));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
