package dev.weir.engine.runtime;

import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.commons.lang3.ThreadUtils;
import org.apache.spark.TaskKilledException;

/**
 * Stops a user's code once its thread has been interrupted, which is how Spark kills a task.
 *
 * <p>Asking the thread at each turn of a loop is a volatile read, which would keep the JIT from
 * unrolling and hoisting. So all stop points share one call site that does nothing, and compiles to
 * nothing. Only while an interrupted thread is in a user's code does a watcher point it at the real
 * check, and the JVM then leaves the compiled loops. The site belongs to the JVM, as that code
 * does.
 */
public final class StopPoints {
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(500);
  private static final MethodHandle IDLE = MethodHandles.empty(MethodType.methodType(void.class));
  private static final MethodHandle CHECKING = ownMethod("check", IDLE.type());
  private static final MutableCallSite SITE = new MutableCallSite(IDLE);

  static {
    Thread watcher =
        Thread.ofPlatform()
            .daemon()
            .name("weir-stop-points")
            .inheritInheritableThreadLocals(false)
            .unstarted(StopPoints::watch);
    watcher.setContextClassLoader(null);
    watcher.start();
  }

  private StopPoints() {}

  /**
   * Links a stop point, which takes nothing, or the start of a catch, which takes what it caught.
   */
  public static CallSite link(MethodHandles.Lookup caller, String name, MethodType type) {
    return type.parameterCount() == 0 ? SITE : new ConstantCallSite(ownMethod("caught", type));
  }

  private static MethodHandle ownMethod(String name, MethodType type) {
    try {
      return MethodHandles.lookup().findStatic(StopPoints.class, name, type);
    } catch (ReflectiveOperationException missing) {
      throw new LinkageError(name, missing);
    }
  }

  static void check() {
    if (Thread.currentThread().isInterrupted()) {
      throw new TaskKilledException("the function was stopped");
    }
  }

  /** A loop that sleeps, and catches every exception, would swallow its interrupt. */
  static void caught(Throwable thrown) {
    if (thrown instanceof InterruptedException) {
      Thread.currentThread().interrupt();
      pointAt(CHECKING);
    }
  }

  private static void watch() {
    while (true) {
      LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
      Thread.interrupted();
      try {
        boolean due = ThreadUtils.getAllThreads().stream().anyMatch(StopPoints::mustStop);
        pointAt(due ? CHECKING : IDLE);
      } catch (OutOfMemoryError passing) {
        // A function that fills the heap must not end the watch for all others.
      }
    }
  }

  private static boolean mustStop(Thread thread) {
    return thread.isInterrupted()
        && Stream.of(thread.getStackTrace())
            .anyMatch(frame -> frame.getClassName().startsWith(UserCode.ROOT_PACKAGE + "."));
  }

  private static synchronized void pointAt(MethodHandle target) {
    if (!SITE.getTarget().equals(target)) {
      SITE.setTarget(target);
    }
  }
}
