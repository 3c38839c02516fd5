package com.example.weir;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weir.engine.Engine;
import dev.weir.engine.Session;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.Encoders;
import org.junit.jupiter.api.Test;

class ExtensionTest {
  @Test
  void aScriptUsesWhatIsOnTheClassPath() throws IOException {
    try (Engine engine = Engine.local();
        Session session = engine.openSession()) {
      session.run(
          """
          load days.`2024-02-28` where count="3" as days;
          run days as Redact.`` where inputCol="day" as hidden;
          """);
      assertEquals(
          List.of("****-*2-28", "****-*2-29", "****-*3-01"),
          session.table("hidden").as(Encoders.STRING()).collectAsList());
    }
  }
}
