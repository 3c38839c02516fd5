package dev.weir.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.Engine;
import dev.weir.engine.Session;
import java.io.IOException;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class UserSessionsTest {
  @Test
  void aUserKeepsOneSessionUntilLoggingOut() throws IOException {
    try (Engine engine = new Engine(Engine.Config.local());
        UserSessions users = new UserSessions(engine, user -> Optional.empty())) {
      Session ann = users.of("ann");
      assertThat(users.of("ann")).isSameAs(ann).isNotSameAs(users.of("bob"));
      users.logOut("ann");
      assertThat(users.of("ann")).isNotSameAs(ann);
    }
  }
}
