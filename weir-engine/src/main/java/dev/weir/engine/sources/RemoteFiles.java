package dev.weir.engine.sources;

import dev.weir.engine.access.Access;
import dev.weir.engine.core.DataSink;
import dev.weir.engine.core.DataSource;
import dev.weir.engine.core.Declaration;
import dev.weir.engine.core.Declarations;
import dev.weir.engine.core.FileFormat;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.errors.Suggestions;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.text.Rendered;
import java.net.URL;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code FS}: a file format at a full URL, with settings that hold for one statement only. */
public final class RemoteFiles implements DataSource, DataSink {
  private static final List<String> SCHEMES =
      List.of(
          "abfs",
          "abfss",
          "adl",
          "cosn",
          "file",
          "gs",
          "hdfs",
          "obs",
          "oss",
          "s3",
          "s3a",
          "swebhdfs",
          "wasb",
          "wasbs",
          "webhdfs");

  private static final Pattern URL = Pattern.compile("([a-z0-9]+):(?://([^/]*))?(/.*)?");

  /** These would change another file system than the one that the URL names. */
  private static final Pattern FOR_THE_ENGINE =
      Pattern.compile("(?i)fs\\.(default.*|(AbstractFileSystem\\.)?(file|viewfs)\\..*)");

  private static final Pattern NAMES_A_CLASS =
      Pattern.compile("(?i).*(impl|class|provider|factory|signer).*");

  private static final Option<Rendered> FORMAT =
      Option.text(
          "implClass",
          "The files' format, such as csv or parquet. Its own options apply, and those that start with fs. set up the file system.");

  @Override
  public String name() {
    return "FS";
  }

  @Override
  public String description() {
    return "Files at a URL such as s3a://bucket/folder, with the login in fs. options.";
  }

  /**
   * Which other options there are depends on the format, so they are checked once that is known.
   */
  @Override
  public OptionSet options() {
    return OptionSet.of(FORMAT).handingOn(List::of, "");
  }

  @Override
  public Step load(Invocation invocation) {
    DataSource format = formatIn(invocation.catalog().sources(), invocation);
    if (invocation.options().find(FormatOptions.STREAM).orElse(false)
        && !FileFormat.settings(invocation).isEmpty()) {
      throw new ScriptException(
          invocation.placeOf(FormatOptions.STREAM),
          "a stream lists its folder with the engine's own settings, so it cannot take fs. options",
          "give them to the engine, as in --conf spark.hadoop.fs.s3a.endpoint=...");
    }
    return authorizing(format.load(forFormat(invocation)), invocation);
  }

  @Override
  public Step save(Invocation invocation, Saving saving) {
    return authorizing(
        formatIn(invocation.catalog().sinks(), invocation).save(forFormat(invocation), saving),
        invocation);
  }

  private static <T extends Declaration> T formatIn(
      Declarations<T> formats, Invocation invocation) {
    Rendered name = invocation.required(FORMAT);
    List<T> ofFiles = formats.all().stream().filter(FileFormat.class::isInstance).toList();
    T format =
        ofFiles.stream()
            .filter(candidate -> candidate.name().equalsIgnoreCase(name.text()))
            .findFirst()
            .orElseThrow(() ->
                new ScriptException(
                    name.position(),
                    Suggestions.unknownChoice(
                        "file format",
                        name.text(),
                        ofFiles.stream().map(Declaration::name).toList())));
    for (String setting : FileFormat.settings(invocation).keySet()) {
      if (FOR_THE_ENGINE.matcher(setting).matches()
          && invocation.options().asText().containsKey(setting)) {
        throw new ScriptException(
            invocation.placeOf(Option.text(setting, "")),
            "a statement cannot change the setting " + setting);
      }
    }
    invocation.options().without(FORMAT).requireIn(format.options(), FileFormat.SETTING_PREFIX);
    return format;
  }

  private static Invocation forFormat(Invocation invocation) {
    Rendered path = invocation.path();
    Matcher url = URL.matcher(path.text());
    if (!url.matches() || !SCHEMES.contains(url.group(1))) {
      throw new ScriptException(
          path.position(), "FS takes a URL with one of the schemes " + String.join(", ", SCHEMES));
    }
    if (url.group(2) != null && url.group(2).matches(".*:.*@.*")) {
      throw new ScriptException(
          path.position(),
          "a login belongs in fs. options, where it is masked, and not in the URL");
    }
    return new Invocation(
        path,
        invocation.options().without(FORMAT),
        invocation.renderer(),
        invocation.locations().admitting(path.text()),
        invocation.catalog(),
        invocation.caller());
  }

  /** Hadoop runs the classes that its settings name. */
  private static Step authorizing(Step step, Invocation invocation) {
    Step authorized = step;
    for (Map.Entry<String, String> option : invocation.options().asText().entrySet()) {
      if (option.getKey().startsWith(FileFormat.SETTING_PREFIX)
          && NAMES_A_CLASS.matcher(option.getKey()).matches()) {
        authorized = authorized.needing(Access.Kind.RUN_CODE, option.getKey());
      }
    }
    return authorized;
  }
}
