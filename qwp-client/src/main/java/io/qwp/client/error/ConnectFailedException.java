package io.qwp.client.error;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A connection could not be opened, either to one endpoint or to any of several that were tried in
 * turn.
 */
public class ConnectFailedException extends QwpException {
  private static final long serialVersionUID = 1L;

  /** Why an attempt failed. */
  public enum Reason {
    /** The name did not resolve, or the socket was refused or dropped. */
    UNREACHABLE,
    /** Connecting or upgrading took too long. The message names the phase. */
    TIMEOUT,
    /** The TLS handshake failed. */
    TLS,
    /** The server answered 401 or 403, to the upgrade or to the session login. */
    AUTHENTICATION,
    /** The session login was refused for another reason. */
    LOGIN,
    /** The upgrade was answered with another HTTP status. */
    UPGRADE_REFUSED,
    /** The node's role is not the one needed. */
    WRONG_ROLE,
    /** The server chose a QWP version that this client does not speak. */
    VERSION_MISMATCH,
    /** Durable acknowledgements were requested and not granted. */
    DURABLE_ACK_UNAVAILABLE,
    /** The answer was not HTTP, or not a valid WebSocket upgrade. */
    PROTOCOL,
    /** The client could not use the endpoint. The cause says why. */
    REFUSED_BY_CLIENT,
    /** Several endpoints were tried, and failed for different reasons. */
    MIXED
  }

  private final Reason reason;
  private final boolean retryable;
  private final int httpStatus;
  private final String httpBody;
  private final List<ConnectFailedException> attempts;

  /** Creates the exception for an attempt that failed without an HTTP error response. */
  public ConnectFailedException(
      Reason reason, boolean retryable, String message, @Nullable Throwable cause) {
    this(reason, retryable, message, cause, 0, "", List.of());
  }

  /** Creates the exception for an attempt that the server refused with an HTTP error response. */
  public ConnectFailedException(
      Reason reason, boolean retryable, String message, int httpStatus, String httpBody) {
    this(reason, retryable, message, null, httpStatus, httpBody, List.of());
  }

  private ConnectFailedException(
      Reason reason,
      boolean retryable,
      String message,
      @Nullable Throwable cause,
      int httpStatus,
      String httpBody,
      List<ConnectFailedException> attempts) {
    super(message, cause);
    this.reason = reason;
    this.retryable = retryable;
    this.httpStatus = httpStatus;
    this.httpBody = httpBody;
    this.attempts = attempts;
  }

  /**
   * Combines the failures of all endpoints. The result is retryable if any attempt is, unless the
   * credentials were refused, because those are the same for the whole cluster.
   */
  public static ConnectFailedException ofSweep(List<ConnectFailedException> attempts) {
    ConnectFailedException last = attempts.get(attempts.size() - 1);
    if (attempts.size() == 1) {
      return last;
    }
    boolean denied = last.reason == Reason.AUTHENTICATION;
    boolean alike = denied || attempts.stream().allMatch(attempt -> attempt.reason == last.reason);
    return new ConnectFailedException(
        alike ? last.reason : Reason.MIXED,
        !denied && attempts.stream().anyMatch(QwpException::isRetryable),
        attempts.stream()
            .map(Throwable::getMessage)
            .collect(joining("\n  ", attempts.size() + " endpoints failed:\n  ", "")),
        last.getCause(),
        last.httpStatus,
        last.httpBody,
        List.copyOf(attempts));
  }

  /** Returns the step at which the connection attempt failed. */
  public Reason reason() {
    return reason;
  }

  /** Returns the HTTP status with which the last attempt was refused, or 0 if there was none. */
  public int httpStatus() {
    return httpStatus;
  }

  /** Returns the start of the response body that came with {@link #httpStatus()}. */
  public String httpBody() {
    return httpBody;
  }

  /** Returns one failure for each endpoint that was tried, in order. */
  public List<ConnectFailedException> attempts() {
    return attempts.isEmpty() ? List.of(this) : attempts;
  }

  @Override
  public boolean isRetryable() {
    return retryable;
  }
}
