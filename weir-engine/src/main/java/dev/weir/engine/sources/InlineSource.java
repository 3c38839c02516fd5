package dev.weir.engine.sources;

import dev.weir.engine.core.DataSource;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.engine.runtime.csv.CsvReader;
import dev.weir.engine.runtime.json.JsonReader;
import dev.weir.engine.runtime.text.BadDataException;
import dev.weir.engine.runtime.text.ReadOptions;
import dev.weir.engine.runtime.text.TextInput;
import dev.weir.engine.runtime.text.TextReader;
import dev.weir.lang.errors.Diagnostic;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.text.Rendered;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/** Loads the text of a variable, which the path names, just as a file of that format is loaded. */
public abstract class InlineSource implements DataSource {
  /** {@code load csvStr}. */
  public static final class Csv extends InlineSource {
    @Override
    public String name() {
      return "csvStr";
    }

    @Override
    public String description() {
      return "CSV in a variable.";
    }

    @Override
    public OptionSet options() {
      return FormatOptions.CSV_IN;
    }

    @Override
    TextReader reader(Map<String, String> options, String timeZone) {
      return new CsvReader(ReadOptions.of(options, timeZone));
    }
  }

  /** {@code load jsonStr}. */
  public static final class Json extends InlineSource {
    @Override
    public String name() {
      return "jsonStr";
    }

    @Override
    public String description() {
      return "JSON in a variable.";
    }

    @Override
    public OptionSet options() {
      return FormatOptions.JSON_IN;
    }

    @Override
    TextReader reader(Map<String, String> options, String timeZone) {
      return new JsonReader(ReadOptions.of(options, timeZone));
    }
  }

  abstract TextReader reader(Map<String, String> options, String timeZone);

  @Override
  public final Step load(Invocation invocation) {
    Rendered data = invocation.renderer().variableAsData(invocation.path());
    return Step.of(workspace -> {
      Map<String, String> options = FormatOptions.forReading(invocation);
      // A variable is already text.
      options.remove(FormatOptions.ENCODING.name());
      options.remove(FormatOptions.CHARSET.name());
      TextReader reader = reader(options, workspace.sql().timeZone().getId());
      TextInput input = TextInput.ofText(invocation.path().text(), withoutIndent(data.text()));
      try {
        return Optional.of(
            workspace
                .sql()
                .readInline(reader, input, invocation.options().find(FormatOptions.SCHEMA)));
      } catch (BadDataException bad) {
        throw new ScriptException(
            new Diagnostic(data.positionOfLine((int) bad.line()), bad.reason())
                .withNote(bad.advice()));
      }
    });
  }

  /** Data that is indented with the script around it does not start each row with blanks. */
  private static String withoutIndent(String text) {
    int indent =
        text.lines()
            .filter(line -> !line.isBlank())
            .mapToInt(line -> StringUtils.indexOfAnyBut(line, " "))
            .min()
            .orElse(0);
    return indent == 0 ? text : text.replaceAll("(?m)^ {1," + indent + "}", "");
  }
}
