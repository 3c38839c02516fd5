package dev.weir.bench.files;

import dev.weir.bench.SparkContender;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import javax.imageio.ImageIO;
import org.apache.spark.ml.feature.VectorAssembler;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Writes the rows and the files that are missing. Weir itself writes the workbooks. */
final class FileInputs {
  private static final int IMAGE_SIDE = 64;

  private FileInputs() {}

  public static void main(String[] arguments) throws IOException {
    try (SparkSession spark = SparkContender.start()) {
      // Every engine then reads the same hour from the same text.
      spark.conf().set("spark.sql.session.timeZone", "UTC");
      for (FileWork work : FileWork.matching(arguments[0])) {
        if (!Files.exists(work.source())) {
          rows(spark, work).write().parquet(work.source().toString());
        }
        if (work.kind() == FileWork.Kind.READ && work.sparkHasIt() && !Files.exists(work.input())) {
          writeInput(spark.read().parquet(work.source().toString()), work);
        }
      }
    }
  }

  private static Dataset<Row> rows(SparkSession spark, FileWork work) {
    Dataset<Row> orders =
        spark
            .range(work.rows())
            .selectExpr(
                "id",
                "pmod(hash(id), 500) as shop",
                "concat('item-', pmod(hash(id, 1), 20000)) as item",
                "if(id % 10 = 0, 'gift, wrapped', 'leave at the door') as note",
                "1 + pmod(hash(id, 2), 9) as qty",
                "pmod(hash(id, 3), 100000) / 100 as price",
                "date_add(date'2025-01-01', pmod(hash(id, 4), 365)) as day",
                "timestamp_seconds(1735689600 + pmod(hash(id, 5), 31536000)) as at");
    return work.format().equals("libsvm")
        ? new VectorAssembler()
            .setInputCols(new String[] {"shop", "qty", "price"})
            .setOutputCol("features")
            .transform(orders)
            .selectExpr("double(qty) as label", "features")
        : orders;
  }

  /** Each input is one file, as a colleague would send it. */
  private static void writeInput(Dataset<Row> rows, FileWork work) throws IOException {
    if (work.format().equals("binaryFile") || work.format().equals("image")) {
      Files.createDirectories(work.input());
      for (int index = 0; index < work.rows(); index++) {
        BufferedImage image = new BufferedImage(IMAGE_SIDE, IMAGE_SIDE, BufferedImage.TYPE_INT_RGB);
        image.setRGB(index % IMAGE_SIDE, index / IMAGE_SIDE, index);
        ImageIO.write(image, "png", work.input().resolve(index + ".png").toFile());
      }
      return;
    }
    (work.format().equals("text") ? rows.selectExpr("concat_ws(' ', *)") : rows)
        .coalesce(1)
        .write()
        .format(work.format())
        .options(work.optionsToWrite())
        .option("timestampFormat", "yyyy-MM-dd HH:mm:ss")
        .save(work.input().toString());
  }
}
