package dev.weir.bench.models;

import dev.weir.bench.WeirContender;
import java.io.IOException;
import java.nio.file.Files;

/** Makes the tables and trains the models, once. */
final class Preparation {
  private static final int TRAINING_ROWS = 30_000;

  private Preparation() {}

  public static void main(String[] arguments) throws IOException {
    try (WeirContender weir = new WeirContender()) {
      for (Shape shape : Shape.matching(arguments[0])) {
        Shape.Table table = shape.table();
        if (!Files.exists(table.folder())) {
          weir.run(
              "%s as rows; save rows as parquet.`%s`;"
                  .formatted(table.query(table.rows()), table.folder()));
        }
        if (!Files.exists(shape.folder())) {
          weir.run(
              "%s as rows; train rows as %s.`%s` where labelCol='%s' and %s;"
                  .formatted(
                      table.query(TRAINING_ROWS),
                      shape.algorithm(),
                      shape.folder(),
                      shape.label(),
                      shape.parameters()));
        }
      }
    }
  }
}
