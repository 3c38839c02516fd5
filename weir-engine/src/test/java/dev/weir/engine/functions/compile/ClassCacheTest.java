package dev.weir.engine.functions.compile;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClassCacheTest {
  @Test
  void whatWasUsedLongestAgoMakesRoom(@TempDir Path folder) throws IOException {
    ClassCache cache = new ClassCache(folder, 3 * 4096);
    Map<String, byte[]> classes = Map.of("pkg.F", new byte[] {1, 2, 3});
    List<String> keys = List.of("a", "b", "c");
    for (String key : keys) {
      cache.write(key, classes);
      Files.setLastModifiedTime(
          folder.resolve(key + ".jar"), FileTime.fromMillis(1000L * (1 + keys.indexOf(key))));
    }
    assertThat(cache.read("a").get("pkg.F")).containsExactly(1, 2, 3);
    cache.write("d", classes);
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("a.jar", "c.jar", "d.jar");
  }
}
