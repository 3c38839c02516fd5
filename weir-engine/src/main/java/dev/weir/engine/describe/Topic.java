package dev.weir.engine.describe;

import dev.weir.engine.core.Caller;
import dev.weir.engine.core.Catalog;
import dev.weir.engine.core.OperatorTables;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Tables;
import dev.weir.engine.core.Transform;
import dev.weir.engine.core.Version;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.errors.Suggestions;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/**
 * One thing that the engine can show about itself.
 *
 * @param form its words; one in capitals, at the end, stands for a name
 */
record Topic(String form, Function<Topic.Question, Step> answer) {
  record Question(String name, Position place, Catalog catalog, Caller caller) {}

  private static final List<Topic> ALL =
      List.of(
          new Topic("tables", asked -> fromSpark("show tables")),
          new Topic(
              "tables from DATABASE",
              asked -> fromSpark("show tables from " + Tables.quoted(asked.name))),
          new Topic("functions", asked -> fromSpark("show functions")),
          new Topic(
              "function NAME",
              asked -> fromSpark("describe function " + Tables.quoted(asked.name))),
          new Topic("commands", Topic::commands),
          new Topic("datasources", Topic::formats),
          new Topic("datasources params FORMAT", Topic::formatOptions),
          new Topic("et", asked -> OperatorTables.list(asked.catalog)),
          new Topic("et params OPERATOR", asked -> OperatorTables.parameters(operator(asked))),
          new Topic("et OPERATOR", asked -> OperatorTables.example(operator(asked))),
          new Topic("conf list", Topic::settings),
          new Topic("version", asked -> version()),
          new Topic(
              "api list",
              asked ->
                  Step.ofRows(
                      List.of("path", "methods", "description"), asked.caller.host().endpoints())),
          new Topic("jobs", JobTopics::jobs),
          new Topic("jobs get JOB", JobTopics::job),
          new Topic("jobs v2 JOB", JobTopics::sparkJobs),
          new Topic("progress STREAM", JobTopics::progress),
          new Topic("resource", JobTopics::resources),
          new Topic("log OFFSET", JobTopics::log));

  static String usage() {
    return ALL.stream().map(Topic::form).collect(Collectors.joining(" | "));
  }

  /** "datasources/params/csv" is the same as three arguments. Returns empty if no form fits. */
  static Optional<Step> find(List<Rendered> arguments, Catalog catalog, Caller caller) {
    String path =
        StringUtils.stripStart(
            arguments.stream().map(Rendered::text).collect(Collectors.joining("/")), "/");
    if (path.isEmpty()) {
      return Optional.empty();
    }
    Position place = arguments.get(0).position();
    List<String> subjects =
        ALL.stream().map(topic -> StringUtils.substringBefore(topic.form, ' ')).distinct().toList();
    String subject = StringUtils.substringBefore(path, '/');
    if (subjects.stream().noneMatch(subject::equalsIgnoreCase)) {
      throw new ScriptException(place, Suggestions.unknownChoice("topic", subject, subjects));
    }
    for (Topic topic : ALL) {
      // A stream's name may hold slashes of its own.
      String pattern = topic.form.replace(' ', '/').replaceFirst("[A-Z]+$", "(.+)");
      Matcher words = Pattern.compile(pattern, Pattern.CASE_INSENSITIVE).matcher(path);
      if (words.matches()) {
        return Optional.of(
            topic.answer.apply(
                new Question(words.group(words.groupCount()), place, catalog, caller)));
      }
    }
    return Optional.empty();
  }

  private static Transform operator(Question asked) {
    return asked.catalog.transforms().find(asked.name, asked.place);
  }

  private static Step fromSpark(String sql) {
    return Step.of(workspace -> Optional.of(workspace.spark().sql(sql)));
  }

  private static Step commands(Question asked) {
    return Step.ofRows(
        List.of("name", "arguments", "description"),
        asked.catalog.commands().all().stream()
            .map(command -> List.of("!" + command.name(), command.usage(), command.description()))
            .toList());
  }

  private static Step formats(Question asked) {
    return Step.ofRows(
        List.of("name", "description"),
        asked.catalog.sources().all().stream()
            .map(source -> List.of(source.name(), source.description()))
            .toList());
  }

  private static Step formatOptions(Question asked) {
    return Step.ofRows(
        List.of("param", "values", "description"),
        asked.catalog.sources().find(asked.name, asked.place).options().declared().stream()
            .map(option -> List.of(option.name(), option.values(), option.description()))
            .toList());
  }

  private static Step settings(Question asked) {
    return Step.of(workspace ->
        Optional.of(
            workspace.textTable(
                List.of("name", "value"),
                workspace.maskedSettings(asked.caller).entrySet().stream()
                    .map(setting -> List.of(setting.getKey(), setting.getValue()))
                    .toList())));
  }

  /** Byzer's clients expect the facts of a build, which Weir does not record. */
  private static Step version() {
    return Step.of(workspace ->
        Optional.of(
            workspace.textTable(
                List.of(
                    "version",
                    "buildBy",
                    "date",
                    "srcChecksum",
                    "revision",
                    "branch",
                    "url",
                    "core"),
                List.of(
                    List.of(
                        Version.current(), "", "", "", "", "", "", workspace.spark().version())))));
  }
}
