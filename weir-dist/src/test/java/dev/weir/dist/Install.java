package dev.weir.dist;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The archive, unpacked. */
record Install(Path root) {
  /** Short runs never repay the optimizing compiler. */
  static final String QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=240m";

  /** Unpacks under a path with a space. */
  static Install unpack(Path folder) throws Exception {
    Path parent = Files.createDirectories(folder.resolve("my tools"));
    Program.output(
        new ProcessBuilder("tar", "-xzf", Build.ARCHIVE.toString(), "-C", parent.toString()));
    return new Install(parent.resolve(Build.NAME));
  }

  /** Returns {@code bin/weir}, told to spend no time on a class archive. */
  ProcessBuilder weir(Path folder, String... arguments) {
    ProcessBuilder weir = new ProcessBuilder(root.resolve("bin/weir").toString());
    weir.command().addAll(List.of(arguments));
    weir.environment().put("WEIR_JAVA_OPTS", "-Xshare:auto -Xmx2g " + QUICK_JVM);
    weir.environment().put("WEIR_CACHE", root.resolveSibling("cache").toString());
    weir.environment().put("XDG_STATE_HOME", root.resolveSibling("state").toString());
    weir.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    return weir.directory(folder.toFile());
  }

  /** Returns the command that prints a script's rows. */
  ProcessBuilder run(Path folder, Path script, List<String> options, String... more) {
    ProcessBuilder weir = weir(folder, "run", script.toString(), "--format", "jsonl");
    weir.command().addAll(options);
    weir.command().addAll(List.of(more));
    return weir;
  }
}
