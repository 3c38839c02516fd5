package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.script.Progress;
import dev.weir.lang.text.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs the example of an incremental load while the source has a transaction open. */
class IncrementalLoadTest {
  private static final Duration PAST_THE_MARGIN = Duration.ofMillis(1100);

  @TempDir Path home;

  @ParameterizedTest
  @EnumSource(names = {"H2", "POSTGRESQL"})
  void aRowThatCommitsLateIsNotSkipped(TestDatabase database) throws Exception {
    String shop = database.create();
    String warehouse = database.create();
    TestDatabase.execute(
        shop,
        """
        create table orders (id int primary key, status varchar(9),
          updated_at timestamp with time zone default current_timestamp);
        insert into orders values (1, 'old', timestamp with time zone '2020-01-01 00:00:00+00')
        """);
    try (Connection slow = DriverManager.getConnection(shop);
        Statement late = slow.createStatement()) {
      slow.setAutoCommit(false);
      late.execute("insert into orders (id, status) values (2, 'late')");
      Thread.sleep(PAST_THE_MARGIN.toMillis());
      TestDatabase.execute(shop, "insert into orders (id, status) values (3, 'quick')");
      assertThat(night(shop, warehouse)).containsExactly(one("old"), one("quick"));
      slow.commit();
    }
    // A change without a new time shows whether the old row is read again.
    TestDatabase.execute(shop, "update orders set status = 'reread' where id = 1");
    assertThat(night(shop, warehouse)).containsExactly(one("late"), one("old"), one("quick"));
  }

  private List<String> night(String shop, String warehouse) throws IOException {
    Source script =
        new Source("example", Files.readString(Path.of("../examples/incremental_load.byzer")));
    Map<String, String> variables = Map.of("shop", shop, "warehouse", warehouse, "sample", "false");
    try (Session session = TestEngine.session(home)) {
      return TestEngine.rows(
          session, new Request(script, variables, Optional.empty(), Progress.SILENT));
    }
  }

  private static String one(String status) {
    return "{\"status\":\"" + status + "\",\"orders\":1}";
  }
}
