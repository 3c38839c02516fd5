package dev.weir.engine;

import static dev.weir.engine.TestEngine.error;
import static dev.weir.engine.TestEngine.rows;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RemoteFilesTest {
  @TempDir File home;
  @TempDir File bucket;

  /** Stands in for a store: it keeps its files on the local disk, and asks for a key. */
  public static final class Bucket extends RawLocalFileSystem {
    @Override
    public void initialize(URI uri, Configuration hadoop) throws IOException {
      super.initialize(uri, hadoop);
      if (!"right-key".equals(hadoop.get("fs.obs.secret.key"))) {
        throw new IOException("access denied to the key " + hadoop.get("fs.obs.secret.key"));
      }
    }

    @Override
    public URI getUri() {
      return URI.create("obs://bucket");
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
      FileStatus local = super.getFileStatus(path);
      return new FileStatus(
          local.getLen(),
          local.isDirectory(),
          1,
          local.getBlockSize(),
          local.getModificationTime(),
          makeQualified(path));
    }

    @Override
    public void setPermission(Path path, FsPermission permission) {}
  }

  private String at(String name, String format, String key) {
    return "FS.`obs://bucket%s/%s` where implClass='%s' and `fs.obs.impl`='%s' and `fs.obs.secret.key`='%s'"
        .formatted(bucket, name, format, Bucket.class.getName(), key);
  }

  @Test
  void aLoginHoldsForOneStatementOnly() throws IOException {
    try (Session session = TestEngine.session(home.toPath())) {
      for (String format : List.of("csv", "parquet", "excel")) {
        String files =
            at(format, format, "right-key")
                + (format.equals("parquet") ? "" : " and header='true'");
        assertThat(
                rows(
                    session,
                    "select '7' as n as t; save t as %1$s; save append t as %1$s; load %1$s as back"
                        .formatted(files)))
            .containsExactly("{\"n\":\"7\"}", "{\"n\":\"7\"}");
      }
      assertThat(error(session, "load " + at("csv", "csv", "wrong-key") + " as t"))
          .contains("access denied to the key ***")
          .doesNotContain("wrong-key");
      assertThat(
              error(
                  session,
                  "load FS.`obs://bucket%s/csv` where implClass='csv' as t".formatted(bucket)))
          .contains("OBSFileSystem not found");
    }
    assertThat(bucket.list()).containsExactlyInAnyOrder("csv", "parquet", "excel");
    assertThat(home.list()).isEmpty();
  }
}
