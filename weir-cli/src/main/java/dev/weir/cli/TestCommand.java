package dev.weir.cli;

import com.google.common.io.MoreFiles;
import dev.weir.engine.Engine;
import dev.weir.engine.Request;
import dev.weir.engine.Session;
import dev.weir.engine.script.Progress;
import dev.weir.lang.results.JsonLinesPrinter;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code weir test}. */
@CommandLine.Command(
    name = "test",
    description = "Runs each script in a folder, and reports its assertions.",
    sortOptions = false)
final class TestCommand extends EngineCommand {
  @Parameters(paramLabel = "DIR", description = "The folder of scripts, or one script.")
  private Path folder = Path.of("");

  @Option(names = "--junit", paramLabel = "FILE", description = "Also writes a JUnit XML report.")
  private Optional<Path> junit = Optional.empty();

  TestCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  public Integer call() throws IOException {
    List<Path> files = scripts();
    List<TestedScript> tested = new ArrayList<>();
    try (Writer report = openReport();
        Engine engine = startEngine()) {
      for (Path file : files) {
        TestedScript script = test(file, engine);
        tested.add(script);
        terminal.print(TextReport.of(script));
      }
      terminal.print(TextReport.summary(tested));
      JunitReport.write(tested, report);
    }
    return tested.stream().allMatch(TestedScript::passed)
        ? CommandLine.ExitCode.OK
        : Main.SCRIPT_FAILED;
  }

  private TestedScript test(Path file, Engine engine) throws IOException {
    TestRecorder recorder = new TestRecorder(engine.secrets());
    Request request = request(file, recorder);
    Optional<String> thrown = Optional.empty();
    try (Session session = openSession(engine)) {
      // Tables are lazy, so only computing the result shows that it can be computed.
      session.run(request, new JsonLinesPrinter(Writer.nullWriter()));
    } catch (RuntimeException failure) {
      thrown = Optional.of(describe(failure, engine.secrets()));
    }
    return recorder.end(file.toString(), thrown);
  }

  private List<Path> scripts() {
    if (!Files.exists(folder)) {
      throw wrongUsage("there is no folder " + folder);
    }
    List<Path> scripts;
    try (Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      scripts = files.filter(Files::isRegularFile).filter(this::isTest).sorted().toList();
    } catch (IOException | UncheckedIOException unreadable) {
      throw wrongUsage("cannot read " + folder + ": " + unreadable.getMessage());
    }
    if (scripts.isEmpty()) {
      throw wrongUsage("there is no .byzer or .mlsql script in " + folder);
    }
    // One that cannot be read stops the command before any has run.
    scripts.forEach(script -> request(script, Progress.SILENT));
    return scripts;
  }

  /** A leading underscore marks what is only there to be included. */
  private boolean isTest(Path file) {
    String inside = folder.relativize(file).toString().replace(File.separatorChar, '/');
    return file.equals(folder)
        || (inside.matches(".*\\.(byzer|mlsql)") && !inside.matches("(.*/)?[._].*"));
  }

  /** Opened first, so that no report of an earlier run outlives a run that is cut off. */
  private Writer openReport() {
    if (junit.isEmpty()) {
      return Writer.nullWriter();
    }
    try {
      MoreFiles.createParentDirectories(junit.get());
      return Files.newBufferedWriter(junit.get());
    } catch (IOException unwritable) {
      throw wrongUsage("cannot write the report " + junit.get());
    }
  }
}
