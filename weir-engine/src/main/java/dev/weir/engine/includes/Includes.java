package dev.weir.engine.includes;

import dev.weir.engine.core.Host;
import dev.weir.engine.files.Locations;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.errors.Suggestions;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.options.Options;
import dev.weir.lang.run.Environment;
import dev.weir.lang.syntax.Statement;
import dev.weir.lang.template.Renderer;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Finds the place that an {@code include} names. */
public final class Includes {
  private static final List<String> KINDS = List.of("project", "hdfs", "http");

  private Includes() {}

  /** Returns empty if the statement depends on a value that is not known yet. */
  public static Optional<Include> of(
      Statement.Target target,
      Renderer renderer,
      Locations locations,
      Environment environment,
      Host host) {
    if (!host.allowsIncludes()) {
      throw new ScriptException(
          target.kind().position(), "this call has skipInclude=true, so it cannot include");
    }
    Rendered written = renderer.text(target.kind());
    Rendered path = renderer.text(target.path());
    if (!written.isKnown()) {
      return Optional.empty();
    }
    String kind = written.text().toLowerCase(Locale.ROOT);
    if (kind.equals("lib") || kind.equals("local")) {
      throw new ScriptException(
          written.position(),
          "'include " + kind + "' is not supported",
          "copy the module's files beside the script, and use 'include project'");
    }
    if (kind.equals("project") || kind.equals("hdfs")) {
      Options.bind(target.options(), OptionSet.of(), renderer);
      return renderer.isAllKnown()
          ? Optional.of(
              new FileInclude(path.text(), locations.resolve(path), kind.equals("project")))
          : Optional.empty();
    }
    if (!kind.equals("http")
        && !renderer.isDefined(HttpInclude.FETCH_URL)
        && host.client(HttpInclude.FETCH_URL).isEmpty()) {
      throw new ScriptException(
          written.position(), Suggestions.unknownChoice("kind of include", written.text(), KINDS));
    }
    String asked = kind.equals("http") ? path.text() : written + "." + path;
    return HttpInclude.of(asked, target, renderer, environment, host);
  }
}
