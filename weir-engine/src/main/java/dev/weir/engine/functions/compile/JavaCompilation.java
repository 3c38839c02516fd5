package dev.weir.engine.functions.compile;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.weir.engine.core.UserJars;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Compiles Java in memory, with the JDK's compiler. */
final class JavaCompilation {
  private JavaCompilation() {}

  static Map<String, byte[]> compile(CodeUnit unit, String packageName, UserJars jars)
      throws CompileException, IOException {
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    if (javac == null) {
      throw new IOException("Java functions need a JDK, and Weir is running on a JRE");
    }
    // On the first line, so that the lines of a stack trace are those of the user's text.
    String prefix = "package " + packageName + "; ";
    DiagnosticCollector<JavaFileObject> messages = new DiagnosticCollector<>();
    try (InMemory files = new InMemory(javac.getStandardFileManager(null, Locale.ROOT, UTF_8))) {
      if (!javac
          .getTask(
              Writer.nullWriter(),
              files,
              messages,
              options(jars),
              null,
              List.of(source(prefix + unit.withoutPackage())))
          .call()) {
        throw new CompileException(
            messages.getDiagnostics().stream()
                .filter(message -> message.getKind() == Diagnostic.Kind.ERROR)
                .map(message ->
                    new CompileException.Problem(
                        (int) Math.max(0, message.getPosition() - prefix.length()),
                        message.getMessage(Locale.ROOT)))
                .toList());
      }
      return Maps.transformValues(files.classes, ByteArrayOutputStream::toByteArray);
    }
  }

  private static List<String> options(UserJars jars) {
    List<String> options =
        Lists.newArrayList(
            "-classpath",
            jars.classPath(),
            "-sourcepath",
            "",
            "-proc:none",
            "-parameters",
            "-g",
            "-nowarn");
    if (jars.isForOlderJava()) {
      options.addAll(List.of("--release", Integer.toString(jars.javaRelease())));
    }
    return options;
  }

  private static JavaFileObject source(String text) {
    return new SimpleJavaFileObject(
        URI.create("memory:///Script.java"), JavaFileObject.Kind.SOURCE) {
      @Override
      public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return text;
      }

      // There is no file name for a public class to match.
      @Override
      public boolean isNameCompatible(String simpleName, Kind kind) {
        return !simpleName.endsWith("-info");
      }
    };
  }

  private static final class InMemory extends ForwardingJavaFileManager<JavaFileManager> {
    private final Map<String, ByteArrayOutputStream> classes = new HashMap<>();

    InMemory(JavaFileManager files) {
      super(files);
    }

    @Override
    public JavaFileObject getJavaFileForOutput(
        Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
      return new SimpleJavaFileObject(URI.create("memory:///output.class"), kind) {
        @Override
        public OutputStream openOutputStream() {
          return classes.computeIfAbsent(className, name -> new ByteArrayOutputStream());
        }
      };
    }
  }
}
