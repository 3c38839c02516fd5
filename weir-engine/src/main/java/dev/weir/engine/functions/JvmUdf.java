package dev.weir.engine.functions;

import com.google.common.collect.Iterables;
import dev.weir.engine.catalyst.calls.FunctionDefinition;
import dev.weir.engine.core.UserJars;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.functions.compile.CodeUnit;
import dev.weir.engine.functions.compile.CompileException;
import dev.weir.engine.functions.compile.CompiledCode;
import dev.weir.engine.functions.compile.Compiler;
import dev.weir.engine.functions.compile.Language;
import dev.weir.engine.runtime.UserCode;
import dev.weir.lang.errors.Diagnostic;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.commons.lang3.ClassUtils;

/** Installs a Java or Scala function, from its source or from a jar. */
final class JvmUdf {
  private static final int MOST_PROBLEMS_SHOWN = 5;

  private JvmUdf() {}

  /** The statement finds the classes in the cache. */
  static void compileAhead(UserJars jars, CodeUnit unit) {
    try {
      new Compiler(jars, Compiler.usersCache()).compile(unit);
    } catch (CompileException | IOException | RuntimeException | StackOverflowError failure) {
      // The statement meets it again, and reports it at its line.
    }
  }

  static void installSource(Workspace workspace, Rendered source, CodeUnit unit, Wanted wanted)
      throws IOException {
    CompiledCode compiled = compile(workspace, unit, source, wanted);
    UserCode code =
        new UserCode(wanted.function(), compiled.packageName(), workspace.sql().ownSettings());
    workspace.rememberSource(code, source);
    Supplier<Class<?>> entry =
        () ->
            EntryClass.find(
                compiled.classes().keySet().stream().<Class<?>>map(UserCode::load).toList(),
                wanted);
    ClassLoader loader = compiled.loader(workspace.jars().loader());
    workspace.install(code, compiled.classes(), define(workspace, loader, entry, code, wanted));
  }

  private static CompiledCode compile(
      Workspace workspace, CodeUnit unit, Rendered source, Wanted wanted) throws IOException {
    try {
      return new Compiler(workspace.jars(), Compiler.usersCache()).compile(unit);
    } catch (CompileException failure) {
      boolean looksLikeJava =
          unit.language() == Language.SCALA && unit.text().contains("public class ");
      String ofRelease =
          unit.language() == Language.JAVA && workspace.jars().isForOlderJava()
              ? "for a cluster, functions are compiled as Java " + workspace.jars().javaRelease()
              : "";
      List<Diagnostic> problems = new ArrayList<>();
      for (CompileException.Problem problem :
          Iterables.limit(failure.problems(), looksLikeJava ? 1 : MOST_PROBLEMS_SHOWN)) {
        String message =
            "function '%s' does not compile: %s"
                .formatted(wanted.function(), UserCode.asWritten(problem.message()));
        problems.add(
            new Diagnostic(source.positionOf(problem.offset()), message)
                .withNote(looksLikeJava ? "for Java, add lang=\"java\"" : "")
                .withNote(ofRelease));
      }
      throw new ScriptException(problems, null);
    }
  }

  static void installFromJar(Workspace workspace, Rendered className, Wanted wanted) {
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
    workspace.install(code, Map.of(), define(workspace, loader, () -> type, code, wanted));
  }

  /** Finds the function's class and reads it, both with this loader as the thread's. */
  static FunctionDefinition define(
      Workspace workspace,
      ClassLoader loader,
      Supplier<Class<?>> entry,
      UserCode code,
      Wanted wanted) {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    try {
      Class<?> type = entry.get();
      if (FlinkFunctions.closes(type)) {
        workspace.sql().functions().callOnlyInTasks();
      }
      return Definitions.of(type, code, wanted);
    } finally {
      thread.setContextClassLoader(before);
    }
  }
}
