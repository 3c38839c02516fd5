package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.junit.jupiter.api.Test;

class LiveLineTest {
  private final ByteArrayOutputStream screen = new ByteArrayOutputStream();
  private final LiveLine line = new LiveLine(screen);
  private final OutputStream results = line.above(screen);

  private String visible() {
    return screen.toString(UTF_8).replaceAll("[^\n]*\r\033\\[K|\033\\[\\?7[lh]", "");
  }

  @Test
  void staysBelowOtherOutputAndNeverSplitsALineOfIt() throws IOException {
    line.show("1 row");
    line.show("2 rows");
    assertThat(visible()).isEqualTo("2 rows");

    results.write("half a ".getBytes(UTF_8));
    line.show("3 rows");
    results.write("result\n".getBytes(UTF_8));
    line.show("2 rows");
    assertThat(visible()).isEqualTo("half a result\n2 rows");

    line.show("");
    assertThat(visible()).isEqualTo("half a result\n");
  }
}
