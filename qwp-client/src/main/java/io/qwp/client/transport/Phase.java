package io.qwp.client.transport;

import io.qwp.client.config.ConfigKey;
import io.qwp.client.config.Endpoint;
import io.qwp.client.config.Keys;
import io.qwp.client.error.ConnectFailedException;
import io.qwp.client.error.ConnectFailedException.Reason;
import io.qwp.client.error.ProtocolException;
import java.nio.channels.ClosedChannelException;
import java.security.cert.CertificateException;
import javax.net.ssl.SSLException;

/** The phases of making a connection, and what to tell the user when each goes wrong. */
enum Phase {
  LOOKUP("the name lookup", Keys.CONNECT_TIMEOUT, "Check the host name"),
  TCP(
      "the TCP connect",
      Keys.CONNECT_TIMEOUT,
      "Check that QuestDB is running, and that addr names its HTTP port (9000 by default)"),
  PROXY("the tunnel through the proxy", Keys.CONNECT_TIMEOUT, "Check the proxy's settings"),
  TLS("the TLS handshake", Keys.CONNECT_TIMEOUT, "If the server has no TLS, use ws::"),
  LOGIN("the session login", Keys.AUTH_TIMEOUT_MS, Phase.CHECK_PORT),
  UPGRADE("the WebSocket upgrade", Keys.AUTH_TIMEOUT_MS, Phase.CHECK_PORT);

  private static final String CHECK_PORT =
      "Check that addr names QuestDB's HTTP port (9000 by default), with wss:: if it uses TLS";
  private static final String CHECK_CERTIFICATE =
      "The certificate must name this host and come from a trusted authority; set tls_roots for a"
          + " private one";

  private final String title;
  private final String timeoutKey;
  private final String advice;

  Phase(String title, ConfigKey<Long> timeoutKey, String advice) {
    this.title = title;
    this.timeoutKey = timeoutKey.name();
    this.advice = advice;
  }

  ConnectFailedException timedOut(Endpoint endpoint) {
    String limit = this == UPGRADE ? ", and that the server is below its connection limit" : "";
    return new ConnectFailedException(
        Reason.TIMEOUT,
        true,
        "cannot connect to %s: %s did not finish within %s. %s%s"
            .formatted(endpoint, title, timeoutKey, advice, limit),
        null);
  }

  ConnectFailedException failed(Endpoint endpoint, Throwable cause) {
    Reason reason = Reason.UNREACHABLE;
    if (cause instanceof ProtocolException) {
      reason = Reason.PROTOCOL;
    } else if (this == TLS || isCausedBy(cause, SSLException.class)) {
      reason = Reason.TLS;
    }
    String wayOut = isCausedBy(cause, CertificateException.class) ? CHECK_CERTIFICATE : advice;
    return new ConnectFailedException(
        reason,
        true,
        "cannot connect to %s: %s failed (%s). %s"
            .formatted(endpoint, title, describe(cause), wayOut),
        cause);
  }

  static String describe(Throwable cause) {
    if (cause instanceof ClosedChannelException) {
      return "the connection was closed";
    }
    if (cause instanceof SSLException
        && String.valueOf(cause.getMessage()).startsWith("Unrecognized SSL message")) {
      return "the answer is not TLS";
    }
    return cause.getMessage() == null ? cause.toString() : cause.getMessage();
  }

  private static boolean isCausedBy(Throwable failure, Class<? extends Throwable> type) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (type.isInstance(cause)) {
        return true;
      }
    }
    return false;
  }
}
