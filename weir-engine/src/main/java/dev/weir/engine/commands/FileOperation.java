package dev.weir.engine.commands;

import static java.util.stream.Collectors.toMap;

import com.google.common.base.Splitter;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What {@code !hdfs} can do, with the flags and the number of paths that each takes. */
enum FileOperation {
  LS("-R -F", 0),
  LSR("-F", 0),
  COUNT("", 1),
  MKDIR("-p", 1),
  CP("-f -r -R", 2),
  MV("", 2),
  GETMERGE("-nl", 2),
  RM("-r -R -f -rf -skipTrash", 1),
  RMR("-f -skipTrash", 1),
  RMDIR("", 1);

  private final String flags;
  private final int fewestPaths;

  FileOperation(String flags, int fewestPaths) {
    this.flags = flags;
    this.fewestPaths = fewestPaths;
  }

  static FileOperation named(Rendered word) {
    return Option.choice(
            "file operation",
            "",
            Stream.of(values()).collect(toMap(FileOperation::toString, each -> each)))
        .parser()
        .apply(word);
  }

  void check(Rendered flag) {
    List<String> known = Splitter.on(' ').omitEmptyStrings().splitToList(flags);
    if (!known.contains(flag.text())) {
      throw new ScriptException(
          flag.position(),
          "%s takes %s, not %s"
              .formatted(this, known.isEmpty() ? "no flag" : String.join(", ", known), flag));
    }
  }

  int fewestPaths() {
    return fewestPaths;
  }

  boolean onlyReads() {
    return this == LS || this == LSR || this == COUNT;
  }

  /** Tells whether it changes the path at an index, or just reads it. */
  boolean writes(int index, int paths) {
    return (this == CP || this == GETMERGE) ? index == paths - 1 : !onlyReads();
  }

  @Override
  public String toString() {
    return "-" + name().toLowerCase(Locale.ROOT);
  }
}
