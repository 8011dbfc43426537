package io.qwp.client.transport;

import io.qwp.client.config.Endpoint;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.config.Target;
import io.qwp.client.error.ConnectFailedException;
import io.qwp.client.error.ConnectFailedException.Reason;
import io.qwp.client.error.QwpConfigException;
import io.qwp.client.error.QwpException;
import io.qwp.client.error.QwpInterruptedException;
import io.qwp.client.internal.Internal;
import io.qwp.client.transport.EndpointRanking.Health;
import io.qwp.client.types.ServerRole;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Opens connections to the best endpoint of a cluster, and remembers each endpoint's health. It is
 * thread-safe and keeps nothing open. Each call makes one sweep, which tries every endpoint once.
 * Retrying is up to the caller.
 */
public final class Connector {
  private final Route route;
  private final Dialer dialer;
  private final EndpointRanking ranking;
  private final boolean foreground;

  private Connector(Route route, Dialer dialer, EndpointRanking ranking, boolean foreground) {
    this.route = route;
    this.dialer = dialer;
    this.ranking = ranking;
    this.foreground = foreground;
  }

  /**
   * A connector for writing, which looks for a writable node whatever {@code target} says.
   *
   * @throws QwpConfigException if the hooks clash with the keys, or {@code tls_roots} is unreadable
   */
  public static Connector forIngress(QwpConfig config, ConnectHooks hooks) {
    return create(config, hooks, new IngressRoute(config));
  }

  /** A connector for queries. It checks its settings as {@link #forIngress} does. */
  public static Connector forEgress(QwpConfig config, ConnectHooks hooks) {
    return create(config, hooks, new EgressRoute(config));
  }

  private static Connector create(QwpConfig config, ConnectHooks hooks, Route route) {
    // There is only one primary, so its zone does not matter.
    String zone =
        config.get(Keys.TARGET) == Target.PRIMARY ? null : config.find(Keys.ZONE).orElse(null);
    EndpointRanking ranking = new EndpointRanking(config.endpoints(), zone);
    return new Connector(route, new Dialer(config, hooks, route), ranking, true);
  }

  /**
   * Returns a connector for background work. It shares this one's record of endpoint health, but
   * never resets it.
   */
  @Internal
  public Connector background() {
    return new Connector(route, dialer, ranking, false);
  }

  /** A connector for queries to one of the endpoints, with this one's credentials and hooks. */
  @Internal
  public Connector forQueriesTo(Endpoint endpoint, QwpConfig config) {
    Route queries = new EgressRoute(config);
    return new Connector(
        queries, dialer.on(queries), new EndpointRanking(List.of(endpoint), null), true);
  }

  /**
   * Tries each endpoint once, best first, until one upgrades.
   *
   * @throws ConnectFailedException if none does, or one refuses the credentials
   * @throws QwpInterruptedException if the thread is interrupted
   */
  public WebSocket connect() {
    return connect(Function.identity());
  }

  /**
   * As {@link #connect()}, but each connection must also pass {@code accept}, which owns it from
   * then on. If that throws a {@link QwpException}, the socket is aborted and the sweep moves on.
   */
  public <T> T connect(Function<WebSocket, T> accept) {
    List<ConnectFailedException> failures = new ArrayList<>();
    Set<Endpoint> tried = new HashSet<>();
    for (Optional<Endpoint> next = ranking.best(tried);
        next.isPresent();
        next = ranking.best(tried)) {
      tried.add(next.get());
      try {
        return attempt(next.get(), accept);
      } catch (ConnectFailedException failure) {
        failures.add(failure);
        if (failure.reason() == Reason.AUTHENTICATION) {
          throw ConnectFailedException.ofSweep(failures);
        }
        if (failure.reason() != Reason.WRONG_ROLE) {
          boolean answered = failure.httpStatus() != 0;
          ranking.observe(next.get(), answered ? Health.TRANSIENT_REFUSAL : Health.TRANSPORT_ERROR);
        }
      }
    }
    if (foreground) {
      ranking.forgetHealth();
    }
    throw ConnectFailedException.ofSweep(failures);
  }

  /**
   * Records the role and zone that a node reported after the upgrade. Call it from an {@code
   * accept} function.
   *
   * @throws ConnectFailedException if the node does not have the required role
   */
  @Internal
  public void checkRole(WebSocket socket, ServerRole role, @Nullable String zone) {
    ranking.observeZone(socket.endpoint(), zone);
    if (!route.accepts(role)) {
      observeWrongRole(socket.endpoint(), role == ServerRole.PRIMARY_CATCHUP);
      String message = Refusals.wrongRole(socket.endpoint(), role.name(), route);
      throw new ConnectFailedException(Reason.WRONG_ROLE, true, message, null);
    }
  }

  /**
   * Marks a connection's endpoint as failed, so that others are tried first. An abnormal close does
   * this automatically.
   */
  @Internal
  public void demote(WebSocket socket) {
    ranking.observe(socket.endpoint(), Health.TRANSPORT_ERROR);
  }

  /**
   * Logs in at an endpoint's {@code /exec}, as {@code session_login=on} does before each upgrade.
   *
   * @return the session's cookies as the value of a {@code Cookie} header, or an empty string
   * @throws ConnectFailedException with the HTTP status and body, if the login is refused
   */
  public String login(Endpoint endpoint) {
    return dialer.login(endpoint);
  }

  private <T> T attempt(Endpoint endpoint, Function<WebSocket, T> accept) {
    WebSocket socket =
        dialer.dial(
            endpoint,
            reply -> observeReply(endpoint, reply),
            () -> ranking.observe(endpoint, Health.TRANSPORT_ERROR));
    boolean accepted = false;
    try {
      for (ServerRole role : ServerRole.values()) {
        if (role.name().equalsIgnoreCase(socket.header("X-QuestDB-Role"))) {
          checkRole(socket, role, null);
        }
      }
      T result = accept.apply(socket);
      accepted = true;
      ranking.observe(endpoint, Health.HEALTHY);
      if (!socket.isOpen()) {
        demote(socket);
      }
      return result;
    } catch (ConnectFailedException | QwpConfigException | QwpInterruptedException e) {
      throw e;
    } catch (QwpException e) {
      throw new ConnectFailedException(
          Reason.REFUSED_BY_CLIENT,
          e.isRetryable(),
          "cannot use " + endpoint + ": " + e.getMessage(),
          e);
    } finally {
      if (!accepted) {
        socket.abort();
      }
    }
  }

  private void observeReply(Endpoint endpoint, HttpReply reply) {
    ranking.observeZone(endpoint, reply.header("X-QuestDB-Zone").orElse(null));
    if (reply.status() == Refusals.MISDIRECTED) {
      observeWrongRole(
          endpoint, reply.hasHeader("X-QuestDB-Role", ServerRole.PRIMARY_CATCHUP.name()));
    }
  }

  private void observeWrongRole(Endpoint endpoint, boolean catchingUp) {
    ranking.observe(endpoint, catchingUp ? Health.TRANSIENT_REFUSAL : Health.WRONG_ROLE);
  }
}
