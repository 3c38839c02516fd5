package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A table of the catalog outlives its process, and a failed overwrite. */
class MetastoreTest {
  @Test
  void aLaterRunFindsTheTable(@TempDir Path folder) throws Exception {
    Files.writeString(
        folder.resolve("first.byzer"),
        """
        select id, id % 2 as part from range(4) as numbers;
        save numbers as hive.`numbers` partitionBy part;
        select 1L as part, 7 as id as more;
        save append more as hive.`numbers`;
        select 8L as id, 0L as part as zeros;
        save overwrite zeros as hive.`numbers` where partitionOverwriteMode="dynamic";
        load hive.`numbers` as stored;
        select id * 10 as id, part from stored as tenfold;
        save overwrite tenfold as hive.`numbers`;
        select int('x' || id) as id from range(1) as broken;
        save overwrite broken as hive.`numbers`;
        """);
    assertThat(Weir.run(folder, "run", "first.byzer").err())
        .contains("'x0'")
        .doesNotContain("WARN");

    Files.writeString(
        folder.resolve("second.byzer"), "select id from default.numbers order by id as t;");
    Weir second = Weir.run(folder, "run", "second.byzer", "--format", "csv");
    assertThat(second.out()).as(second.err()).isEqualTo("id\n10\n30\n70\n80\n");
    assertThat(second.err()).isEmpty();
    assertThat(folder.toFile().list())
        .containsOnly("first.byzer", "second.byzer", "spark-warehouse");
  }
}
