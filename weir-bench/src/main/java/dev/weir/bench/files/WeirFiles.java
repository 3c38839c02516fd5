package dev.weir.bench.files;

import dev.weir.bench.Timing;
import dev.weir.bench.WeirContender;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;

/** Weir with its defaults. */
record WeirFiles(WeirContender weir) implements FileEngine {
  public static void main(String[] arguments) throws Exception {
    try (WeirContender weir = new WeirContender()) {
      WeirFiles files = new WeirFiles(weir);
      for (FileWork work : FileWork.matching(arguments[0])) {
        if (work.kind() == FileWork.Kind.READ && !Files.exists(work.input())) {
          files.write(work, work.input());
        }
        if (!work.equals(FileWork.WORKBOOK)) {
          files.measure(work);
        }
      }
    }
  }

  /** Reads the large workbook once, in a JVM that has done nothing else. */
  static final class InSmallHeap {
    private InSmallHeap() {}

    public static void main(String[] arguments) throws Exception {
      FileWork work = FileWork.WORKBOOK;
      try (WeirContender weir = new WeirContender()) {
        Timing.of(work.name(), () -> new WeirFiles(weir).read(work, work.input())).print();
      }
    }
  }

  @Override
  public double read(FileWork work, Path files) {
    return weir.answer(
        "load %s.`%s` %s as t; %s;"
            .formatted(work.format(), files, where(work.options()), work.sparkQuery()));
  }

  @Override
  public void write(FileWork work, Path files) {
    Map<String, String> options =
        work.format().equals("text")
            ? Map.of("fileName", "id", "contentColumn", "note")
            : work.optionsToWrite();
    weir.run(
        "load parquet.`%s` as rows; save overwrite rows as %s.`%s` %s;"
            .formatted(work.source(), work.format(), files, where(options)));
  }

  private static String where(Map<String, String> options) {
    return options.isEmpty()
        ? ""
        : options.entrySet().stream()
            .map(option -> "%s=\"%s\"".formatted(option.getKey(), option.getValue()))
            .collect(Collectors.joining(" and ", "where ", ""));
  }
}
