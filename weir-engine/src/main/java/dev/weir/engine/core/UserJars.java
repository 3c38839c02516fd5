package dev.weir.engine.core;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import com.google.common.collect.Streams;
import com.google.common.hash.Hashing;
import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * What users' code is compiled against and loaded from: their jars, Weir's own class path, and a
 * release of Java.
 */
public final class UserJars implements Closeable {
  /** The newest Java that Spark 4.1's distribution runs on. */
  private static final int CLUSTERS_JAVA = 21;

  private final List<Path> paths;
  private final int javaRelease;
  private final URLClassLoader loader;
  private final Supplier<String> fingerprint = Suppliers.memoize(this::hashContents);

  public UserJars(List<Path> paths, boolean forCluster) throws IOException {
    this.javaRelease = forCluster ? CLUSTERS_JAVA : Runtime.version().feature();
    this.paths = paths.stream().map(Path::toAbsolutePath).toList();
    List<URL> urls = new ArrayList<>();
    for (Path jar : this.paths) {
      urls.add(jar.toUri().toURL());
    }
    this.loader = new URLClassLoader(urls.toArray(URL[]::new), UserJars.class.getClassLoader());
  }

  public List<Path> paths() {
    return paths;
  }

  public int javaRelease() {
    return javaRelease;
  }

  /** Tells whether users' Java is held to an older release than this JVM's. */
  public boolean isForOlderJava() {
    return javaRelease < Runtime.version().feature();
  }

  public ClassLoader loader() {
    return loader;
  }

  public String classPath() {
    return Streams.concat(
            Stream.of(System.getProperty("java.class.path")),
            submittedJars(),
            paths.stream().map(Path::toString))
        .collect(joining(File.pathSeparator));
  }

  /** Under spark-submit, Weir and the jars of {@code --jars} have a class loader of their own. */
  private static Stream<String> submittedJars() {
    return UserJars.class.getClassLoader() instanceof URLClassLoader own
        ? Stream.of(own.getURLs())
            .map(FileUtils::toFile)
            .filter(Objects::nonNull)
            .map(File::getPath)
        : Stream.empty();
  }

  /** Returns text that changes whenever a jar's content does. */
  public String fingerprint() {
    return fingerprint.get();
  }

  private String hashContents() {
    try {
      return ByteSource.concat(paths.stream().map(MoreFiles::asByteSource).toList())
          .hash(Hashing.sha256())
          .toString();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  @Override
  public void close() throws IOException {
    loader.close();
  }
}
