package dev.weir.engine.commands;

import dev.weir.engine.core.Caller;
import dev.weir.engine.core.Catalog;
import dev.weir.engine.core.Command;
import dev.weir.engine.core.Job;
import dev.weir.engine.core.OperatorTables;
import dev.weir.engine.core.RunningStream;
import dev.weir.engine.core.RunningStreams;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Version;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.errors.Suggestions;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code !show}. */
public final class ShowCommand implements Command {
  private static final List<String> TOPICS =
      List.of(
          "tables",
          "functions",
          "function",
          "commands",
          "datasources",
          "et",
          "version",
          "jobs",
          "progress");

  @Override
  public String name() {
    return "show";
  }

  @Override
  public String usage() {
    return "tables [from DATABASE] | functions | function NAME | commands | datasources [params FORMAT] | et [params OPERATOR] | version | jobs | progress STREAM";
  }

  @Override
  public String description() {
    return "What the session holds, and what Weir offers.";
  }

  @Override
  public Optional<Step> prepare(List<Rendered> arguments, Catalog catalog, Caller caller) {
    // "datasources/params/csv" is the same as three arguments.
    List<String> words =
        arguments.stream().flatMap(argument -> Stream.of(argument.text().split("/"))).toList();
    if (words.isEmpty()) {
      return Optional.empty();
    }
    Position place = arguments.get(0).position();
    String topic = words.get(0).toLowerCase(Locale.ROOT);
    if (!TOPICS.contains(topic)) {
      throw new ScriptException(place, Suggestions.unknownChoice("topic", words.get(0), TOPICS));
    }
    if (topic.equals("progress") && words.size() > 1) {
      // A stream's name may hold slashes of its own.
      return Optional.of(progress(String.join("/", words.subList(1, words.size())), place));
    }
    String last = words.get(words.size() - 1);
    String form =
        words.size() == 1
            ? topic
            : String.join(" ", words.subList(0, words.size() - 1)).toLowerCase(Locale.ROOT)
                + " NAME";
    return Optional.ofNullable(
        switch (form) {
          case "tables", "functions" -> fromSpark("show " + topic);
          case "tables from NAME" -> fromSpark("show tables from " + quoted(last));
          case "function NAME" -> fromSpark("describe function " + quoted(last));
          case "commands" ->
              rows(
                  List.of("name", "arguments", "description"),
                  catalog.commands().all().stream()
                      .map(
                          command ->
                              List.of(
                                  "!" + command.name(), command.usage(), command.description())));
          case "datasources" ->
              rows(
                  List.of("name", "description"),
                  catalog.sources().all().stream()
                      .map(source -> List.of(source.name(), source.description())));
          case "datasources params NAME" ->
              rows(
                  List.of("param", "values", "description"),
                  catalog.sources().find(last, place).options().declared().stream()
                      .map(
                          option -> List.of(option.name(), option.values(), option.description())));
          case "et" -> OperatorTables.list(catalog);
          case "et params NAME" ->
              OperatorTables.parameters(catalog.transforms().find(last, place));
          case "version" ->
              Step.of(
                  workspace ->
                      Optional.of(
                          workspace.textTable(
                              List.of("version", "spark"),
                              List.of(List.of(Version.current(), workspace.spark().version())))));
          case "jobs" ->
              Step.of(workspace -> Optional.of(Job.table(workspace, workspace.streams().jobs())));
          default -> null;
        });
  }

  private static Step progress(String name, Position place) {
    return Step.of(
        workspace -> {
          RunningStreams streams = workspace.streams();
          RunningStream stream =
              streams
                  .find(name)
                  .orElseThrow(() -> new ScriptException(place, streams.whyUnknown(name)));
          return Optional.of(
              workspace.textTable(
                  List.of("value"), stream.run().recentProgress().stream().map(List::of).toList()));
        });
  }

  private static Step fromSpark(String sql) {
    return Step.of(workspace -> Optional.of(workspace.spark().sql(sql)));
  }

  private static Step rows(List<String> columns, Stream<List<String>> rows) {
    return Step.ofRows(columns, rows.toList());
  }

  private static String quoted(String name) {
    return "`" + name.replace("`", "``") + "`";
  }
}
