package io.qwp.client.transport;

import io.qwp.client.config.Endpoint;
import io.qwp.client.error.ConnectFailedException;
import io.qwp.client.error.ConnectFailedException.Reason;

/** Turns an HTTP refusal into an error that says what to do. */
final class Refusals {
  static final int MISDIRECTED = 421;

  private static final int MAX_QUOTED_CHARS = 200;

  private Refusals() {}

  static ConnectFailedException ofUpgrade(
      Endpoint endpoint, Route route, Credentials credentials, HttpReply reply) {
    return switch (reply.status()) {
      case 401, 403 -> denied(endpoint, credentials, reply);
      case 404 ->
          refusal(
              Reason.UPGRADE_REFUSED,
              true,
              "%s has no %s (HTTP 404). QWP needs QuestDB 10 or later; behind a reverse proxy, check the base path in addr"
                  .formatted(endpoint, route.path()),
              reply);
      case MISDIRECTED ->
          refusal(
              Reason.WRONG_ROLE,
              true,
              wrongRole(endpoint, reply.header("X-QuestDB-Role").orElse("unknown"), route),
              reply);
      default ->
          refusal(
              Reason.UPGRADE_REFUSED,
              true,
              "%s refused the WebSocket upgrade at %s (%s). QWP needs QuestDB 10 or later, and any reverse proxy must pass WebSockets on"
                  .formatted(endpoint, route.path(), quote(reply)),
              reply);
    };
  }

  static ConnectFailedException ofLogin(
      Endpoint endpoint, Credentials credentials, HttpReply reply) {
    if (reply.status() == 401 || reply.status() == 403) {
      return denied(endpoint, credentials, reply);
    }
    // A 400 means that the server refused to assume the service account, so a retry cannot
    // help.
    String message = "%s refused the session login (%s)".formatted(endpoint, quote(reply));
    return refusal(Reason.LOGIN, reply.status() != 400, message, reply);
  }

  static String wrongRole(Endpoint endpoint, String role, Route route) {
    return "%s has the role %s, but %s is needed; list one in addr"
        .formatted(endpoint, role, route.wantedRole());
  }

  private static ConnectFailedException denied(
      Endpoint endpoint, Credentials credentials, HttpReply reply) {
    String message = "%s denied access (%s). %s".formatted(endpoint, reply, credentials.advice());
    return refusal(Reason.AUTHENTICATION, false, message, reply);
  }

  private static ConnectFailedException refusal(
      Reason reason, boolean retryable, String message, HttpReply reply) {
    return new ConnectFailedException(reason, retryable, message, reply.status(), reply.body());
  }

  /** The status, and the start of a body that is not a web page. */
  private static String quote(HttpReply reply) {
    String body = reply.body().replaceAll("[\\p{Cntrl} ]+", " ").strip();
    if (body.isEmpty() || body.startsWith("<")) {
      return reply.toString();
    }
    return reply + ": " + body.substring(0, Math.min(body.length(), MAX_QUOTED_CHARS));
  }
}
