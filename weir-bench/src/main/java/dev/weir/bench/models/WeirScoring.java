package dev.weir.bench.models;

import dev.weir.bench.Timing;
import dev.weir.bench.WeirContender;
import java.util.List;

/** Times a query over the result of {@code predict}, from columns and from stored vectors. */
final class WeirScoring {
  private WeirScoring() {}

  public static void main(String[] arguments) throws Exception {
    try (WeirContender weir = new WeirContender()) {
      for (Shape shape : Shape.matching(arguments[0])) {
        for (String features : List.of(shape.table().vector(), "features")) {
          weir.run(
              """
              load parquet.`%s` as rows;
              select %s as features from rows as input;
              predict input as %s.`%s` as scored;
              select 1;
              """
                  .formatted(shape.table().folder(), features, shape.algorithm(), shape.folder()));
          Timing.measureWarm(shape.name(), () -> weir.answer("select sum(prediction) from scored"));
        }
      }
      for (Shape.Table table :
          Shape.matching(arguments[0]).stream().map(Shape::table).distinct().toList()) {
        weir.run("load parquet.`%s` as rows; select 1;".formatted(table.folder()));
        for (String value :
            List.of("sum(" + String.join(" + ", table.columns()) + ")", "count(features)")) {
          Timing.measureWarm(
              "reading %,d rows, with no model".formatted(table.rows()),
              () -> weir.answer("select " + value + " from rows"));
        }
      }
    }
  }
}
