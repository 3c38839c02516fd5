package dev.weir.bench.server;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.IntStream;

/**
 * Users who all use the same names at once, each with values of their own. Now and then each
 * registers new code, and logs out.
 */
final class Crowd {
  private static final int USERS = 32;
  private static final int MINUTES = 5;
  private static final int QUERIES_PER_FUNCTION = 10;
  private static final int FUNCTIONS_PER_SESSION = 3;

  private final RunningServer server;
  private final LongAdder scripts = new LongAdder();

  /** Memory is measured with nothing in flight, so that it shows only what is kept. */
  private final ReadWriteLock pause = new ReentrantReadWriteLock(true);

  private volatile boolean isOver;

  Crowd(RunningServer server) {
    this.server = server;
  }

  void run() throws Exception {
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      List<Future<Boolean>> users =
          IntStream.range(0, USERS).mapToObj(user -> threads.submit(() -> work(user))).toList();
      try {
        watch();
      } finally {
        isOver = true;
      }
      for (Future<Boolean> user : users) {
        user.get();
      }
      IO.println(USERS + " users: no error, and no result of another user");
    }
  }

  private void watch() throws Exception {
    IO.println("| Minute | Scripts | Heap / metaspace, MB |\n|---|---|---|");
    for (int minute = 1; minute <= MINUTES; minute++) {
      Thread.sleep(Duration.ofMinutes(1));
      pause.writeLock().lock();
      try {
        System.out.printf("| %d | %d | %s |%n", minute, scripts.sumThenReset(), server.memory());
      } finally {
        pause.writeLock().unlock();
      }
    }
  }

  private boolean work(int user) throws IOException {
    String owner = "user" + user;
    Random random = new Random(user);
    for (int version = 1; !isOver; version++) {
      int own = version * USERS + user;
      send(
          owner,
          """
          set mine="%1$d" where scope="session";
          register ScriptUDF.`` as f where lang="java" and code='''
          public class UDF { public long apply(long n) { return Long.parseLong("%1$d") + n; } }''';
          select id, ${mine} as owner from range(1000) as t;
          """
              .formatted(own));
      for (int query = 0; query < QUERIES_PER_FUNCTION && !isOver; query++) {
        String rows =
            send(
                owner,
                "select max(f(id)) - %1$d as a, min(owner) as b, ${mine} as c from t where id <= %1$d as result;"
                    .formatted(random.nextInt(1000)));
        if (!rows.equals("[{\"a\":%1$d,\"b\":%1$d,\"c\":%1$d}]".formatted(own))) {
          throw new IllegalStateException(owner + " expected " + own + ", and got " + rows);
        }
      }
      if ((version + user) % FUNCTIONS_PER_SESSION == 0) {
        post("user/logout", "owner", owner);
      }
    }
    return true;
  }

  private String send(String owner, String script) throws IOException {
    scripts.increment();
    return post("run/script", "owner", owner, "sql", script);
  }

  private String post(String path, String... fields) throws IOException {
    pause.readLock().lock();
    try {
      return server.post(path, fields);
    } finally {
      pause.readLock().unlock();
    }
  }
}
