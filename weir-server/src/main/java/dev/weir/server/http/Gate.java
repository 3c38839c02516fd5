package dev.weir.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.engine.access.Guard;
import dev.weir.server.access.Identity;
import dev.weir.server.access.Refusal;
import dev.weir.server.access.Users;
import dev.weir.server.config.Limits;
import dev.weir.server.state.AuditLog;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import org.apache.commons.lang3.StringUtils;

/** What stands before every endpoint: the page that a call comes from, its size, and its token. */
final class Gate {
  private final Users users;
  private final AuditLog audit;
  private final Limits limits;
  private final CountDownLatch ready;

  Gate(Users users, AuditLog audit, Limits limits, CountDownLatch ready) {
    this.users = users;
    this.audit = audit;
    this.limits = limits;
    this.ready = ready;
  }

  void pass(Context http, Endpoint endpoint) throws IOException, InterruptedException {
    http.header("Cache-Control", "no-store").header("X-Content-Type-Options", "nosniff");
    String caller = "";
    try {
      refuseOtherSites(http);
      Parameters parameters = new Parameters(http, limits.requestBytes());
      caller = users.callerWith(bearer(http).or(() -> parameters.find(Parameter.ACCESS_TOKEN)));
      Identity who =
          users.identify(caller, parameters.find(Parameter.OWNER), parameters.find(Parameter.HOME));
      ready.await();
      endpoint
          .handler()
          .answer(new Call(http, parameters, who, new Guard(who.owner(), users.authorizerOf(who))));
    } catch (Refusal refusal) {
      String reason = String.valueOf(refusal.getMessage());
      if (refusal.status() == HttpStatus.FORBIDDEN.getCode()) {
        audit.refused(http.ip(), caller, endpoint.path(), reason);
      } else if (refusal.status() == HttpStatus.TOO_MANY_REQUESTS.getCode()) {
        http.header("Retry-After", "1");
      }
      http.status(refusal.status())
          .contentType("application/json; charset=utf-8")
          .result(Call.json(Map.of("msg", reason)).getBytes(UTF_8));
    }
  }

  private static Optional<String> bearer(Context http) {
    return Optional.ofNullable(http.header("Authorization"))
        .filter(header -> header.regionMatches(true, 0, "Bearer ", 0, 7))
        .map(header -> header.substring(7).strip());
  }

  /** A browser says which page asked. Its own word for that holds behind a proxy too. */
  private static void refuseOtherSites(Context http) {
    String site = http.header("Sec-Fetch-Site");
    String origin = http.header("Origin");
    boolean isForeign =
        site != null
            ? !site.equals("same-origin") && !site.equals("none")
            : origin != null
                && !StringUtils.substringAfter(origin, "://").equalsIgnoreCase(http.header("Host"));
    if (isForeign) {
      throw Refusal.forbidden("calls from another site's page are refused");
    }
  }
}
