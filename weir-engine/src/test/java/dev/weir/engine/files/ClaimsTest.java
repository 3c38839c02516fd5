package dev.weir.engine.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weir.engine.Waiting;
import dev.weir.engine.runtime.LocalFiles;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(300)
class ClaimsTest {
  enum Store {
    LOCAL,
    /** As HDFS and S3 are: it has no locks, and removes a folder only if that is empty. */
    REMOTE
  }

  @TempDir java.nio.file.Path folder;

  private Claims claims(Store store, String name, Duration lease) throws IOException {
    FileSystem local = new LocalFiles();
    local.initialize(URI.create("file:///"), new Configuration());
    FileSystem remote =
        new FilterFileSystem(local) {
          @Override
          public boolean delete(Path path, boolean recursive) {
            return folder.resolve(path.toUri().getPath()).toFile().delete();
          }
        };
    Path tickets = new Path(folder.resolve(name).toUri());
    return new Claims(store == Store.LOCAL ? local : remote, tickets, List.of(tickets), lease);
  }

  private Claims claims(Store store) throws IOException {
    return claims(store, "tickets", Duration.ofSeconds(10));
  }

  @ParameterizedTest
  @EnumSource
  void itIsRefusedWhileItIsHeldAndLeavesNothing(Store store) throws IOException {
    try (Claim first = claims(store).tryToTake().orElseThrow()) {
      assertThat(claims(store).tryToTake()).isEmpty();
      first.verify();
    }
    claims(store).tryToTake().orElseThrow().close();
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @EnumSource
  void ofManyWhoAskAtOnceOneHasIt(Store store) throws Exception {
    AtomicInteger holders = new AtomicInteger();
    Callable<Integer> turn =
        () -> {
          Optional<Claim> claim = Optional.empty();
          while (claim.isEmpty()) {
            claim = claims(store).tryToTake();
          }
          try (Claim held = claim.get()) {
            holders.incrementAndGet();
            Thread.sleep(2);
            held.verify();
            return holders.getAndDecrement();
          }
        };
    ExecutorService threads = Executors.newFixedThreadPool(4);
    try {
      for (Future<Integer> seen : threads.invokeAll(Collections.nCopies(40, turn))) {
        assertThat(seen.get()).isOne();
      }
    } finally {
      threads.shutdownNow();
    }
  }

  /** A copy of a ticket is as one whose process has died. */
  @ParameterizedTest
  @EnumSource
  void aDeadProcessHoldsNothing(Store store) throws IOException {
    try (Claim first = claims(store).tryToTake().orElseThrow()) {
      FileUtils.copyDirectory(folder.resolve("tickets").toFile(), folder.resolve("copy").toFile());
      claims(store, "copy", Duration.ofMillis(300)).tryToTake().orElseThrow().close();
      first.verify();
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aFolderThatCannotBeMadeIsAnError() throws IOException {
    Files.createSymbolicLink(folder.resolve("tickets"), folder.resolve("nowhere"));
    assertThatThrownBy(claims(Store.LOCAL)::tryToTake).hasMessageContaining("cannot write to");
  }

  @Test
  void oneWhoStoodStillPastTheLeaseLearnsThatItIsOver() throws Exception {
    try (Claim slow = claims(Store.REMOTE).tryToTake().orElseThrow();
        Claim next =
            claims(Store.REMOTE, "tickets", Duration.ofMillis(300)).tryToTake().orElseThrow()) {
      Waiting.until(() -> catchThrowable(slow::verify) != null);
      assertThatThrownBy(slow::verify).hasMessageContaining("taken over by another process");
      next.verify();
    }
  }
}
