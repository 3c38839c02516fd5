package dev.weir.engine.files;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import dev.weir.engine.runtime.LocalFiles;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DestinationTest {
  /**
   * Fails for good at its n-th change, as a killed process would. A rename is a copy, then a
   * delete.
   */
  private static final class Dying extends FilterFileSystem {
    int changesLeft;

    Dying(FileSystem real, int changes) {
      super(real);
      changesLeft = changes;
    }

    private void change() throws IOException {
      if (changesLeft-- <= 0) {
        throw new IOException("killed");
      }
    }

    @Override
    public boolean rename(Path from, Path to) throws IOException {
      change();
      fs.create(to).close();
      change();
      FileUtil.copy(fs, from, fs, to, false, fs.getConf());
      return delete(from, false);
    }

    @Override
    public boolean delete(Path path, boolean recursive) throws IOException {
      change();
      return fs.delete(path, recursive);
    }
  }

  @Test
  void aSaveKilledAtAnyStepIsFinishedByTheNextReader(@TempDir java.nio.file.Path folder)
      throws IOException {
    FileSystem real = new LocalFiles();
    real.initialize(URI.create("file:///"), new Configuration());
    boolean killed = true;
    int changes = 0;
    for (; killed; changes++) {
      java.nio.file.Path table = folder.resolve("table" + changes);
      write(table, "old", "_SUCCESS", "p=1/a", "p=2/same");
      Path target = real.makeQualified(new Path(table.toUri()));
      try (Staged staged = new Destination(new Dying(real, changes), target).stage(notice -> {})) {
        write(
            java.nio.file.Path.of(staged.folder().toUri()), "new", "_SUCCESS", "p=2/same", "p=3/b");
        staged.commit(staged.plan(Staged.Replace.EVERYTHING));
        killed = false;
      } catch (IOException death) {
        assertThat(death).hasMessage("killed");
      }
      new Destination(real, target).finishInterrupted();
      assertThat(visible(table)).containsExactly("_SUCCESS new", "p=2/same new", "p=3/b new");
    }
    assertThat(changes).isGreaterThan(15);
  }

  private static void write(java.nio.file.Path folder, String content, String... names)
      throws IOException {
    for (String name : names) {
      MoreFiles.createParentDirectories(folder.resolve(name));
      Files.writeString(folder.resolve(name), content);
    }
  }

  private static List<String> visible(java.nio.file.Path table) throws IOException {
    List<String> found = new ArrayList<>();
    try (Stream<java.nio.file.Path> files = Files.walk(table)) {
      for (java.nio.file.Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        if (!table.relativize(file).toString().startsWith(".")) {
          found.add(table.relativize(file) + " " + Files.readString(file));
        }
      }
    }
    return found;
  }
}
