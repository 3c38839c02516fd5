package dev.weir.cli;

import com.google.common.collect.Maps;
import dev.weir.engine.Engine;
import dev.weir.engine.access.Authorizer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options of the commands that start Spark. */
final class SparkOptions {
  @Spec(Spec.Target.MIXEE)
  @SuppressWarnings("NullAway.Init") // Set by picocli.
  private CommandLine.Model.CommandSpec command;

  @Option(names = "--conf", paramLabel = "KEY=VALUE", description = "Sets a Spark or Weir setting.")
  private Map<String, String> settings = new LinkedHashMap<>();

  @Option(
      names = "--jar",
      paramLabel = "FILE",
      description = "Adds classes that functions can use or be, and formats and operators.")
  private List<Path> jars = new ArrayList<>();

  @Option(
      names = "--master",
      paramLabel = "URL",
      description = "The Spark cluster to run on; this machine by default.")
  private String master = System.getProperty("spark.master", Engine.Config.local().master());

  Engine.Config engineConfig() {
    for (Path jar : jars) {
      try (JarFile opened = new JarFile(jar.toFile())) {
        if (!opened.getName().endsWith(".jar")) {
          throw wrongUsage("the name of a jar must end in .jar: " + jar);
        }
      } catch (IOException unreadable) {
        throw wrongUsage(Files.exists(jar) ? jar + " is not a jar" : "there is no file " + jar);
      }
    }
    // spark-submit hands over its settings, like its master, as system properties.
    Map<String, String> all =
        new HashMap<>(
            Maps.filterKeys(
                Maps.fromProperties(System.getProperties()),
                key -> key.startsWith("spark.") && !key.equals("spark.master")));
    all.putAll(settings);
    return new Engine.Config(master, all, jars, Authorizer.ALLOW_ALL);
  }

  private CommandLine.ParameterException wrongUsage(String message) {
    return new CommandLine.ParameterException(command.commandLine(), message);
  }
}
