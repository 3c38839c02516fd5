package dev.weir.engine.functions.compile;

import static dev.weir.engine.runtime.Scala.list;

import dev.weir.engine.runtime.Scala;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.internal.Trees;
import scala.reflect.internal.util.SourceFile;
import scala.reflect.io.AbstractFile;
import scala.reflect.io.VirtualDirectory;
import scala.tools.nsc.Global;
import scala.tools.nsc.Settings;
import scala.tools.nsc.reporters.StoreReporter;

/**
 * Compiles Scala in memory. The text may mix imports, classes and bare definitions, so it becomes
 * the body of {@code object Script}.
 *
 * <p>An object's fields are shared by all threads, though. So bare functions that keep fields
 * become {@code class Script}, of which each task makes its own, and the text's classes stay
 * outside it. Both halves are the whole text with the other half blanked out, so positions and
 * lines stay true.
 */
final class ScalaCompilation {
  private final String packageName;
  private final Global global;
  private final StoreReporter reporter;
  private final VirtualDirectory output = new VirtualDirectory("(memory)", scala.Option.empty());

  private ScalaCompilation(String packageName, String classPath) {
    Settings settings = new Settings();
    settings.processArguments(
        Scala.seq(List.of("-classpath", classPath, "-nowarn", "-Yrangepos", "-language:_"))
            .toList(),
        true);
    settings.outputDirs().setSingleOutput(output);
    this.packageName = packageName;
    this.reporter = new StoreReporter(settings);
    this.global = new Global(settings, reporter);
  }

  static Map<String, byte[]> compile(CodeUnit unit, String packageName, String classPath)
      throws CompileException, IOException {
    ScalaCompilation compilation = new ScalaCompilation(packageName, classPath);
    try (Global closed = compilation.global) {
      return compilation.compile(unit);
    }
  }

  private Map<String, byte[]> compile(CodeUnit unit) throws CompileException, IOException {
    Global.Run run = global.new Run();
    String text = unit.withoutPackage();
    SourceFile whole = file("Script", "object Script {", text, "}");
    List<SourceFile> files = List.of(whole);
    if (unit.bareEntry()) {
      List<Trees.Tree> members = membersOf(whole);
      failOnErrors();
      if (members.stream().anyMatch(Trees.ValDef.class::isInstance)
          && members.stream().anyMatch(Trees.DefDef.class::isInstance)) {
        Predicate<Trees.Tree> isType =
            member -> member instanceof Trees.ImplDef type && !type.mods().isImplicit();
        files =
            List.of(
                file(
                    "Types",
                    "",
                    keep(text, members, isType.or(Trees.Import.class::isInstance)),
                    ""),
                file("Script", "class Script {", keep(text, members, isType.negate()), "}"));
      }
    }
    run.compileSources(Scala.<SourceFile>seq(files).toList());
    failOnErrors();
    Map<String, byte[]> classes = new HashMap<>();
    collect(output, "", classes);
    return classes;
  }

  private SourceFile file(String name, String opening, String text, String closing) {
    return global.newSourceFile(
        StringUtils.rightPad("package " + packageName + "; " + opening, prefixLength())
            + text
            + "\n"
            + closing,
        name + ".scala");
  }

  private int prefixLength() {
    return ("package " + packageName + "; object Script { ").length();
  }

  private List<Trees.Tree> membersOf(SourceFile file) {
    Trees.PackageDef parsed =
        (Trees.PackageDef) global.newUnitParser(new String(file.content()), file.path()).parse();
    return list(parsed.stats()).stream()
        .flatMap(outer ->
            outer instanceof Trees.ModuleDef script
                ? list(script.impl().body()).stream()
                : Stream.empty())
        .filter(member -> member.pos().isRange())
        .toList();
  }

  /**
   * Blanks out the other members, each from the end of the one before it, since it may start with
   * annotations.
   */
  private String keep(String text, List<Trees.Tree> members, Predicate<Trees.Tree> wanted) {
    StringBuilder kept = new StringBuilder();
    for (Trees.Tree member : members) {
      String part =
          text.substring(
              kept.length(), Math.max(kept.length(), member.pos().end() - prefixLength()));
      kept.append(wanted.test(member) ? part : CodeUnit.blanked(part));
    }
    return kept.toString();
  }

  private void failOnErrors() throws CompileException {
    if (reporter.hasErrors()) {
      throw new CompileException(
          CollectionConverters.asJava(reporter.infos()).stream()
              .filter(info -> info.severity().equals(reporter.ERROR()))
              .map(info ->
                  new CompileException.Problem(
                      Math.max(0, info.pos().pointOrElse(0) - prefixLength()), info.msg()))
              .toList());
    }
  }

  private static void collect(AbstractFile folder, String prefix, Map<String, byte[]> classes)
      throws IOException {
    for (AbstractFile entry : CollectionConverters.asJava(folder)) {
      if (entry.isDirectory()) {
        collect(entry, prefix + entry.name() + ".", classes);
      } else {
        classes.put(
            prefix + StringUtils.substringBeforeLast(entry.name(), "."), entry.toByteArray());
      }
    }
  }
}
