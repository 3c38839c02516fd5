package dev.weir.engine.catalyst;

import java.util.Properties;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskNotSerializableException;
import org.apache.spark.scheduler.ExternalClusterManager;
import org.apache.spark.scheduler.Schedulable;
import org.apache.spark.scheduler.SchedulerBackend;
import org.apache.spark.scheduler.TaskDescription;
import org.apache.spark.scheduler.TaskScheduler;
import org.apache.spark.scheduler.TaskSchedulerImpl;
import org.apache.spark.scheduler.TaskSet;
import org.apache.spark.scheduler.TaskSetManager;
import org.apache.spark.scheduler.local.LocalSchedulerBackend;
import org.apache.spark.util.SystemClock;
import scala.Option;
import scala.Tuple3;

/**
 * The master {@code local[shared]}, for a server. Spark never takes a core back from a task, so one
 * long query would hold them all. Here each script or stream may run as many tasks as there are
 * cores, whatever the others do, and the operating system shares out the time.
 */
public final class SharedCores implements ExternalClusterManager {
  public static final String MASTER = "local[shared]";
  private static final int MOST_GROUPS = 256;
  private static final int CORES = Runtime.getRuntime().availableProcessors();

  @Override
  public boolean canCreate(String master) {
    return master.equals(MASTER);
  }

  @Override
  public TaskScheduler createTaskScheduler(SparkContext context, String master) {
    return new TaskSchedulerImpl(context, 1, true, new SystemClock()) {
      @Override
      public TaskSetManager createTaskSetManager(TaskSet tasks, int mostFailures) {
        return new Capped(this, tasks, mostFailures);
      }
    };
  }

  @Override
  public SchedulerBackend createSchedulerBackend(
      SparkContext context, String master, TaskScheduler scheduler) {
    return new LocalSchedulerBackend(
        context.getConf(), (TaskSchedulerImpl) scheduler, MOST_GROUPS * CORES) {
      @Override
      public int defaultParallelism() {
        return context.getConf().getInt("spark.default.parallelism", CORES);
      }
    };
  }

  @Override
  public void initialize(TaskScheduler scheduler, SchedulerBackend backend) {
    ((TaskSchedulerImpl) scheduler).initialize(backend);
  }

  private static final class Capped extends TaskSetManager {
    private final String group;

    Capped(TaskSchedulerImpl scheduler, TaskSet tasks, int mostFailures) {
      super(scheduler, tasks, mostFailures, scheduler.healthTrackerOpt(), new SystemClock());
      Properties properties = tasks.properties();
      this.group = properties == null ? "" : properties.getProperty("spark.jobGroup.id", "");
    }

    @Override
    public Tuple3<Option<TaskDescription>, Object, Object> resourceOffer(
        String executor,
        String host,
        scala.Enumeration.Value locality,
        int cores,
        scala.collection.immutable.Map<String, scala.collection.immutable.Map<String, Object>>
            resources)
        throws TaskNotSerializableException {
      int running =
          parent().schedulableQueue().stream()
              .filter(other -> other instanceof Capped set && set.group.equals(group))
              .mapToInt(Schedulable::runningTasks)
              .sum();
      return running < CORES
          ? super.resourceOffer(executor, host, locality, cores, resources)
          : new Tuple3<>(Option.empty(), false, -1);
    }
  }
}
