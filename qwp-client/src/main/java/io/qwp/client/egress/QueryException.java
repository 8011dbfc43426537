package io.qwp.client.egress;

import io.qwp.client.error.QwpException;
import io.qwp.client.error.ServerStatus;
import io.qwp.client.internal.Internal;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Thrown when a query fails, times out or is cancelled. */
public class QueryException extends QwpException {
  private static final long serialVersionUID = 1L;

  private static final Pattern BUSY =
      Pattern.compile(
          "(?i)resource group|admission|queue|timed? ?out|cold storage|memory limit|try again");

  /** What ended the query. */
  public enum Reason {
    /** The server refused it or failed while running it. The connection stays usable. */
    REJECTED,
    /** The client's deadline or the server's {@code query.timeout} passed. */
    TIMEOUT,
    /** It was cancelled, by {@link QueryResult#cancel()} or on the server. */
    CANCELLED,
    /** Its result was closed before the end. */
    ABANDONED,
    /** The server did not end it in time after a cancel, so the connection was closed. */
    CANCEL_TIMEOUT,
    /** The connection ended, and the query was not run again. */
    CONNECTION_LOST,
    /** The client was closed. */
    CLOSED
  }

  private final Reason reason;
  private final ServerStatus status;
  private final String serverMessage;

  @Internal
  public QueryException(Reason reason, String message) {
    this(reason, message, null);
  }

  @Internal
  public QueryException(Reason reason, String message, @Nullable Throwable cause) {
    this(reason, message, cause, ServerStatus.UNKNOWN, "");
  }

  private QueryException(
      Reason reason,
      String message,
      @Nullable Throwable cause,
      ServerStatus status,
      String serverMessage) {
    super(message, cause);
    this.reason = reason;
    this.status = status;
    this.serverMessage = serverMessage;
  }

  @Internal
  public static QueryException of(int statusCode, String serverMessage) {
    ServerStatus status = ServerStatus.fromCode(statusCode);
    Reason reason =
        switch (status) {
          case CANCELLED -> Reason.CANCELLED;
          // A timeout has the same status as the server's other limits, so the message must be
          // checked.
          case LIMIT_EXCEEDED, UNKNOWN ->
              serverMessage.contains("timeout, query aborted") ? Reason.TIMEOUT : Reason.REJECTED;
          default -> Reason.REJECTED;
        };
    String message = "the query failed with " + status + ": " + serverMessage;
    if (serverMessage.contains("egress: unsupported column type")) {
      message +=
          ". The server cannot send this type; cast its column in the query, as in d::decimal(18,2)";
    }
    return new QueryException(reason, message, null, status, serverMessage);
  }

  @Internal
  public static QueryException clientClosed() {
    return new QueryException(Reason.CLOSED, "the query client is closed");
  }

  /** Returns whether the server refused the query, or what else ended it. */
  public Reason reason() {
    return reason;
  }

  /** The server's status, or {@link ServerStatus#UNKNOWN} if the error is not the server's. */
  public ServerStatus status() {
    return status;
  }

  /** The server's error message, or the empty string. */
  public String serverMessage() {
    return serverMessage;
  }

  /**
   * Whether the failure is transient, so that the work can be retried later. This covers more than
   * {@link #isRetryable}: QuestDB Enterprise also fails a query, even in the middle of its result,
   * while a resource group's queue is full or cold storage is slow. The status for that is not
   * documented, so the message is checked too.
   */
  @Internal
  public static boolean isTransient(QwpException failure) {
    if (failure instanceof QueryException query && query.reason == Reason.REJECTED) {
      return switch (query.status) {
        case UNKNOWN -> true;
        case INTERNAL_ERROR, LIMIT_EXCEEDED -> BUSY.matcher(query.serverMessage).find();
        default -> false;
      };
    }
    return failure.isRetryable();
  }

  @Override
  public boolean isRetryable() {
    // A server that shuts down cancels its running queries.
    return reason == Reason.TIMEOUT
        || reason == Reason.CONNECTION_LOST
        || status == ServerStatus.CANCELLED;
  }
}
