package dev.weir.engine.functions;

import dev.weir.engine.access.Access;
import dev.weir.engine.core.FunctionSource;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Schemas;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.functions.compile.CodeUnit;
import dev.weir.engine.functions.compile.Language;
import dev.weir.engine.functions.python.PythonLaunch;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.options.Options;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;

/** {@code register ScriptUDF}: a function from source in the script, or from a class in a jar. */
public final class ScriptUdf implements FunctionSource {
  private static final Option<Rendered> CODE =
      Option.code(
          "code", "The source. Without it, the path names a table whose first cell is the source.");
  private static final Option<SourceLanguage> LANGUAGE =
      Option.choice("lang", "The source's language; scala by default.", SourceLanguage.class);
  private static final Option<FunctionKind> KIND =
      Option.choice(
          "udfType", "The kind of function; by default the class tells.", FunctionKind.class);
  private static final Option<Rendered> CLASS =
      Option.text("className", "The class to use. With no source, it comes from a jar.");
  private static final Option<Rendered> METHOD =
      Option.text("methodName", "The method of a scalar function; apply by default.");
  private static final Option<DataType> RESULT =
      Schemas.typeOption("dataType", "The result's type, where the signature does not tell it.");

  private enum SourceLanguage {
    SCALA,
    JAVA,
    PYTHON
  }

  @Override
  public String name() {
    return "ScriptUDF";
  }

  @Override
  public List<String> aliases() {
    return List.of("ScalaScriptUDF");
  }

  @Override
  public String description() {
    return "A function written in Scala, Java or Python.";
  }

  @Override
  public OptionSet options() {
    return OptionSet.of(
        CODE,
        LANGUAGE,
        KIND,
        CLASS,
        METHOD,
        RESULT,
        PythonLaunch.INTERPRETER,
        PythonLaunch.TIMEOUT);
  }

  @Override
  public Step register(Invocation invocation, Rendered name) {
    Options options = invocation.options();
    Wanted wanted =
        new Wanted(
            name.text(),
            options.find(KIND),
            options.find(CLASS).map(Rendered::text),
            options.find(METHOD).map(Rendered::text),
            options.find(RESULT));
    boolean hasSource = options.find(CODE).isPresent() || !invocation.path().text().isBlank();
    boolean python = options.find(LANGUAGE).equals(Optional.of(SourceLanguage.PYTHON));
    if (!python
        && (options.find(PythonLaunch.INTERPRETER).isPresent()
            || options.find(PythonLaunch.TIMEOUT).isPresent())) {
      throw new ScriptException(
          name.position(), "the options pythonExec and timeout need lang=\"python\"");
    }
    if (!hasSource && (python || wanted.className().isEmpty())) {
      throw new ScriptException(
          name.position(),
          "function '" + name + "' has no source",
          "give the option code, a table of source as the path, or the className of a class in a --jar");
    }
    if (!hasSource) {
      return Registration.step(
          name,
          workspace -> JvmUdf.installFromJar(workspace, options.find(CLASS).orElseThrow(), wanted));
    }
    if (!python) {
      options
          .find(CODE)
          .filter(Rendered::isKnown)
          .ifPresent(source ->
              invocation
                  .caller()
                  .whileSparkStarts(
                      jars -> JvmUdf.compileAhead(jars, unitOf(source, options, wanted))));
    }
    return Registration.step(
        name,
        python ? Access.Kind.RUN_PYTHON : Access.Kind.RUN_CODE,
        workspace -> {
          Rendered source =
              options.find(CODE).orElseGet(() -> sourceIn(workspace, invocation.path()));
          if (python) {
            PythonUdf.install(workspace, name, source, options, wanted);
          } else {
            JvmUdf.installSource(workspace, source, unitOf(source, options, wanted), wanted);
          }
        });
  }

  /** Returns the step for {@code create temporary function NAME as 'CLASS'}. */
  public static Step fromJar(Rendered name, Rendered className) {
    Wanted wanted = Wanted.ofClass(name.text(), className.text());
    return Registration.step(
        name, workspace -> JvmUdf.installFromJar(workspace, className, wanted));
  }

  private static Rendered sourceIn(Workspace workspace, Rendered table) {
    List<Row> first = workspace.table(table).takeAsList(1);
    if (first.isEmpty() || !(first.get(0).get(0) instanceof String content)) {
      throw new ScriptException(
          table.position(), "the first cell of table '" + table + "' is not source code");
    }
    return workspace
        .findAsCode(content)
        .orElseGet(() ->
            new Rendered.Builder(table.position()).computed(content, table.position()).build());
  }

  private static CodeUnit unitOf(Rendered source, Options options, Wanted wanted) {
    boolean bareEntry =
        wanted.className().isEmpty() && wanted.kind().orElse(FunctionKind.UDF) == FunctionKind.UDF;
    Language language =
        options.find(LANGUAGE).equals(Optional.of(SourceLanguage.JAVA))
            ? Language.JAVA
            : Language.SCALA;
    return new CodeUnit(language, source.text(), bareEntry);
  }
}
