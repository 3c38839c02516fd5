package dev.weir.engine.functions;

import com.google.common.collect.Iterables;
import dev.weir.engine.access.Access;
import dev.weir.engine.catalyst.calls.FunctionDefinition;
import dev.weir.engine.core.FunctionSource;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Schemas;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.UserJars;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.functions.compile.CodeUnit;
import dev.weir.engine.functions.compile.CompileException;
import dev.weir.engine.functions.compile.CompiledCode;
import dev.weir.engine.functions.compile.Compiler;
import dev.weir.engine.functions.compile.Language;
import dev.weir.engine.functions.python.PythonLaunch;
import dev.weir.engine.functions.signature.UnsupportedTypeException;
import dev.weir.engine.runtime.UserCode;
import dev.weir.lang.errors.Diagnostic;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.options.Options;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.lang3.ClassUtils;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;

/** {@code register ScriptUDF}: a function from source in the script, or from a class in a jar. */
public final class ScriptUdf implements FunctionSource {
  private static final int MOST_PROBLEMS_SHOWN = 5;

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
      return step(
          name, workspace -> installFromJar(workspace, options.find(CLASS).orElseThrow(), wanted));
    }
    if (!python) {
      options
          .find(CODE)
          .filter(Rendered::isKnown)
          .ifPresent(
              source ->
                  invocation
                      .caller()
                      .whileSparkStarts(
                          jars -> compileAhead(jars, unitOf(source, options, wanted))));
    }
    return step(
        name,
        python ? Access.Kind.RUN_PYTHON : Access.Kind.RUN_CODE,
        workspace -> {
          Rendered source =
              options.find(CODE).orElseGet(() -> sourceIn(workspace, invocation.path()));
          if (python) {
            PythonUdf.install(workspace, name, source, options, wanted);
          } else {
            installSource(workspace, source, options, wanted);
          }
        });
  }

  /** Returns the step for {@code create temporary function NAME as 'CLASS'}. */
  public static Step fromJar(Rendered name, Rendered className) {
    Wanted wanted = Wanted.ofClass(name.text(), className.text());
    return step(name, workspace -> installFromJar(workspace, className, wanted));
  }

  interface Installation {
    void into(Workspace workspace) throws IOException;
  }

  static Step step(Rendered name, Installation installation) {
    return step(name, Access.Kind.RUN_CODE, installation);
  }

  private static Step step(Rendered name, Access.Kind right, Installation installation) {
    return Step.of(
            workspace -> {
              try {
                installation.into(workspace);
              } catch (DefinitionException | UnsupportedTypeException refused) {
                throw new ScriptException(
                    name.position(),
                    "function '%s' cannot be registered: %s".formatted(name, refused.getMessage()));
              }
              return Optional.of(workspace.textTable(List.of("key", "value"), List.of()));
            })
        .needing(right, name.text());
  }

  private static Rendered sourceIn(Workspace workspace, Rendered table) {
    List<Row> first = workspace.table(table).takeAsList(1);
    if (first.isEmpty() || !(first.get(0).get(0) instanceof String content)) {
      throw new ScriptException(
          table.position(), "the first cell of table '" + table + "' is not source code");
    }
    return workspace
        .findAsCode(content)
        .orElseGet(
            () ->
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

  /** The statement finds the classes in the cache. */
  private static void compileAhead(UserJars jars, CodeUnit unit) {
    try {
      new Compiler(jars, Compiler.usersCache()).compile(unit);
    } catch (CompileException | IOException | RuntimeException | StackOverflowError failure) {
      // The statement meets it again, and reports it at its line.
    }
  }

  private static void installSource(
      Workspace workspace, Rendered source, Options options, Wanted wanted) throws IOException {
    CompiledCode compiled = compile(workspace, unitOf(source, options, wanted), source, wanted);
    UserCode code =
        new UserCode(wanted.function(), compiled.packageName(), workspace.sql().ownSettings());
    workspace.rememberSource(code, source);
    FunctionDefinition definition =
        withLoader(
            compiled.loader(workspace.jars().loader()),
            () -> {
              List<Class<?>> defined =
                  compiled.classes().keySet().stream().<Class<?>>map(UserCode::load).toList();
              return define(workspace, EntryClass.find(defined, wanted), code, wanted);
            });
    workspace.install(code, compiled.classes(), definition);
  }

  private static CompiledCode compile(
      Workspace workspace, CodeUnit unit, Rendered source, Wanted wanted) throws IOException {
    try {
      return new Compiler(workspace.jars(), Compiler.usersCache()).compile(unit);
    } catch (CompileException failure) {
      boolean looksLikeJava =
          unit.language() == Language.SCALA && unit.text().contains("public class ");
      List<Diagnostic> problems = new ArrayList<>();
      for (CompileException.Problem problem :
          Iterables.limit(failure.problems(), looksLikeJava ? 1 : MOST_PROBLEMS_SHOWN)) {
        String message =
            "function '%s' does not compile: %s"
                .formatted(wanted.function(), UserCode.asWritten(problem.message()));
        problems.add(
            new Diagnostic(source.positionOf(problem.offset()), message)
                .withNote(looksLikeJava ? "for Java, add lang=\"java\"" : ""));
      }
      throw new ScriptException(problems, null);
    }
  }

  private static void installFromJar(Workspace workspace, Rendered className, Wanted wanted) {
    ClassLoader loader = workspace.jars().loader();
    List<Class<?>> found = new ArrayList<>();
    for (String name : List.of(className.text(), className.text() + "$")) {
      try {
        found.add(ClassUtils.getClass(loader, name, false));
      } catch (ClassNotFoundException absent) {
        // Only a Scala object has the second name.
      }
    }
    if (found.isEmpty()) {
      throw new ScriptException(
          className.position(),
          "unknown class '" + className + "'",
          "pass its jar with --jar, or give its source in the option code");
    }
    Class<?> type = EntryClass.best(found, wanted);
    UserCode code = new UserCode(wanted.function(), type.getName(), workspace.sql().ownSettings());
    workspace.install(
        code, Map.of(), withLoader(loader, () -> define(workspace, type, code, wanted)));
  }

  static FunctionDefinition define(
      Workspace workspace, Class<?> type, UserCode code, Wanted wanted) {
    if (FlinkFunctions.closes(type)) {
      workspace.sql().functions().callOnlyInTasks();
    }
    return Definitions.of(type, code, wanted);
  }

  static <T> T withLoader(ClassLoader loader, Supplier<T> work) {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    try {
      return work.get();
    } finally {
      thread.setContextClassLoader(before);
    }
  }
}
