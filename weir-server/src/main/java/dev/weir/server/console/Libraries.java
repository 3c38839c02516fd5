package dev.weir.server.console;

import static java.util.Map.entry;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.Map;
import org.webjars.WebJarVersionLocator;

/** The browser libraries that the console imports, each from a WebJar on the class path. */
final class Libraries {
  /** Where WebJars keep their files, as {@code NAME/VERSION/FILE}. */
  static final String RESOURCES = "/META-INF/resources/webjars/";

  /** Each npm package, and its ES module. */
  private static final Map<String, String> MODULES =
      Map.ofEntries(
          entry("@codemirror/autocomplete", "dist/index.js"),
          entry("@codemirror/commands", "dist/index.js"),
          entry("@codemirror/language", "dist/index.js"),
          entry("@codemirror/lint", "dist/index.js"),
          entry("@codemirror/search", "dist/index.js"),
          entry("@codemirror/state", "dist/index.js"),
          entry("@codemirror/view", "dist/index.js"),
          entry("@kurkle/color", "dist/color.esm.js"),
          entry("@lezer/common", "dist/index.js"),
          entry("@lezer/highlight", "dist/index.js"),
          entry("@marijn/find-cluster-break", "src/index.js"),
          entry("chart.js", "dist/chart.js"),
          entry("crelt", "index.js"),
          entry("style-mod", "src/style-mod.js"),
          entry("w3c-keyname", "index.js"));

  private Libraries() {}

  /** Returns the JSON object of an import map's imports, for libraries served under a prefix. */
  static String imports(String prefix) {
    WebJarVersionLocator locator = new WebJarVersionLocator();
    return MODULES.entrySet().stream()
        .map(module -> {
          String webJar = module.getKey().replace("@", "").replace("/", "__");
          String path =
              requireNonNull(locator.path(webJar, module.getValue()), "no WebJar " + webJar);
          return "\"%s\": \"%s%s\"".formatted(module.getKey(), prefix, path);
        })
        .collect(joining(", ", "{", "}"));
  }
}
