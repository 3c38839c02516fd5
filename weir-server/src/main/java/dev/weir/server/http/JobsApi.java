package dev.weir.server.http;

import dev.weir.engine.catalyst.SparkActivity;
import dev.weir.engine.core.RunningStream;
import dev.weir.server.access.Refusal;
import dev.weir.server.state.AuditLog;
import dev.weir.server.work.Hosts;
import dev.weir.server.work.JobQueue;
import dev.weir.server.work.ScriptJob;
import dev.weir.server.work.Sessions;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Byzer's endpoints for jobs, sessions and the engine's load. */
record JobsApi(
    JobQueue queue, Sessions sessions, Hosts hosts, AuditLog audit, Supplier<SparkActivity> spark) {
  List<Endpoint> endpoints() {
    return List.of(
        Endpoint.of(
            "/runningjobs",
            "The owner's scripts and streams, by id; for the administrator, everyone's.",
            this::list),
        Endpoint.of(
            "/killjob",
            "Stops a script or a stream, by its id or else its name.",
            this::kill,
            Parameter.GROUP_ID,
            Parameter.JOB_NAME),
        Endpoint.of(
            "/user/logout",
            "Stops all that the owner runs, and drops their session.",
            this::logOut),
        Endpoint.of(
            "/instance/resource",
            "The engine's cores, tasks and memory for cached tables.",
            call -> call.reply(spark.get().resources())),
        Endpoint.of(
            "/check", "An empty object, if the token is valid.", call -> call.reply(Map.of())));
  }

  private void list(Call call) {
    Predicate<String> owners = Hosts.visibleTo(call.who());
    Map<String, Object> jobs = new LinkedHashMap<>();
    Stream.concat(
            queue.jobs(owners).stream().map(ScriptJob::describe),
            sessions.streams(owners).stream().map(RunningStream::job))
        .forEach(job -> jobs.put(job.id(), job.asJson()));
    call.reply(jobs);
  }

  private void kill(Call call) throws IOException {
    String job =
        call.parameters()
            .find(Parameter.GROUP_ID)
            .or(() -> call.parameters().find(Parameter.JOB_NAME))
            .orElseThrow(() -> Refusal.badRequest("give the parameter groupId or jobName"));
    if (hosts.kill(call.who(), job)) {
      audit.record("kill", call.who(), Map.of("job", job));
    }
    call.reply(Map.of());
  }

  /** The administrator's own streams must not end because a client forgot to name its user. */
  private void logOut(Call call) {
    if (call.who().hasAdministratorsToken() && call.parameters().find(Parameter.OWNER).isEmpty()) {
      throw Refusal.badRequest("the parameter owner is missing");
    }
    audit.record("logout", call.who(), Map.of());
    hosts.logOut(call.who().owner());
    call.reply(Map.of("msg", "success"));
  }
}
