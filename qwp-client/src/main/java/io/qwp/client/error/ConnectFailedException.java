package io.qwp.client.error;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** No connection could be made: to one endpoint, or in one sweep over several. */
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
    /** The attempts of a sweep failed for different reasons. */
    MIXED
  }

  private final Reason reason;
  private final boolean retryable;
  private final int httpStatus;
  private final String httpBody;
  private final List<ConnectFailedException> attempts;

  /** An attempt that failed with no HTTP refusal. */
  public ConnectFailedException(
      Reason reason, boolean retryable, String message, @Nullable Throwable cause) {
    this(reason, retryable, message, cause, 0, "", List.of());
  }

  /** An attempt that the server refused over HTTP. */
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
   * The failure of a whole sweep. It can be retried if any attempt can, unless the credentials were
   * refused: they are the same for the whole cluster.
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

  public Reason reason() {
    return reason;
  }

  /** The HTTP status with which the last attempt was refused, or 0. */
  public int httpStatus() {
    return httpStatus;
  }

  /** The start of the body that came with {@link #httpStatus()}. */
  public String httpBody() {
    return httpBody;
  }

  /** One failure for each endpoint tried, in order. */
  public List<ConnectFailedException> attempts() {
    return attempts.isEmpty() ? List.of(this) : attempts;
  }

  @Override
  public boolean isRetryable() {
    return retryable;
  }
}
