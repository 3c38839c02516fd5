package dev.weir.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigFileTest {
  @TempDir Path folder;

  private ServerConfig read(String text) throws IOException {
    Path file = Files.writeString(folder.resolve("weir.toml"), text);
    return new ConfigFile(Optional.of(file), warning -> {}).get();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '~',
      textBlock =
          """
          version = 2 => for a newer Weir
          [limit] => did you mean 'limits'
          limits.running = 0 => limits.running: expected a whole number from 1
          roles.a.read = "/data" => roles.a.read: expected a list
          roles.a.read = ["data"] => 'data' is neither a folder from the root
          roles.a.read = ["/data/*"] => covers all under it
          roles.a.may = ["cod"] => did you mean 'code'
          roles.a.call = ["https://example.com/v1"] => a whole server
          roles.a.columns."delta:hr.*" = ["id"] => the whole name of one table
          users.ann.roles = ["b"] => users.ann.roles: unknown role 'b'
          users.ann.token = "plain" => never the token itself
          users.admin.roles = [] => is not admin
          connections.shop.url = "jdbc:h2:mem:" => format = "jdbc"
          homes = => line 1
          """)
  void mistakeIsNamed(String text, String message) {
    assertThatThrownBy(() -> read(text))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("weir.toml")
        .hasMessageContaining(message);
  }

  @Test
  void addedUserKeepsTheFileAsItWas() throws IOException {
    String own = "\uFEFF# Ours.\r\n[roles.analyst]\r\nread = ['/data']";
    read(own);
    Path file = folder.resolve("weir.toml");
    String token = ConfigFile.addUser(file, "ann@example.com", List.of("analyst"));
    String text = Files.readString(file);
    assertThat(text).startsWith(own).doesNotContain(token);
    assertThat(read(text).users().get("ann@example.com").token()).contains(Tokens.hash(token));
    assertThatThrownBy(() -> ConfigFile.addUser(file, "ann@example.com", List.of()))
        .hasMessageContaining("already");
    assertThatThrownBy(() -> ConfigFile.addUser(file, "bob", List.of("boss")))
        .hasMessageContaining("unknown role");
    assertThat(file).hasContent(text);
  }

  @ParameterizedTest
  @ValueSource(strings = {"server.md", "permissions.md"})
  void examplesOfTheManualAreRead(String page) throws IOException {
    List<String> blocks =
        Pattern.compile("```toml\n(.*?)```", Pattern.DOTALL)
            .matcher(Files.readString(Path.of("../docs", page)))
            .results()
            .map(block -> block.group(1))
            .toList();
    assertThat(blocks).isNotEmpty();
    for (String block : blocks) {
      assertThat(read(block)).isNotEqualTo(ServerConfig.defaults());
    }
  }
}
