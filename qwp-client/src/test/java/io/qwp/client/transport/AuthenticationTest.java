package io.qwp.client.transport;

import static io.qwp.client.transport.Connectors.egress;
import static io.qwp.client.transport.Connectors.failureOf;
import static io.qwp.client.transport.Connectors.ingress;
import static io.qwp.testkit.ScriptedServer.response;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.ConnectFailedException;
import io.qwp.client.error.ConnectFailedException.Reason;
import io.qwp.client.error.QwpConfigException;
import io.qwp.testkit.Environment;
import io.qwp.testkit.Peer;
import io.qwp.testkit.ScriptedRequest;
import io.qwp.testkit.ScriptedServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AuthenticationTest {
  private final ScriptedServer server = ScriptedServer.start().onConnect(Peer::awaitClosed);

  @AfterEach
  void stopServer() {
    server.close();
  }

  @Test
  void aPasswordIsSentAsBasicAndATokenAsBearer() {
    ingress(server.url() + "user=test;pass=123£").connect().close();
    egress(server.url() + "token=abc").connect().close();

    assertThat(headers("Authorization")).containsExactly("Basic dGVzdDoxMjPCow==", "Bearer abc");
  }

  @Test
  void refusedCredentialsAreNotRetriedOrRevealed() {
    server.respondWith(request -> response(401, "got " + request.header("Authorization")));

    ConnectFailedException failure = failureOf(ingress(server.url() + "token=hunter2"));

    assertThat(failure.reason()).isEqualTo(Reason.AUTHENTICATION);
    assertThat(failure.isRetryable()).isFalse();
    assertThat(failure).hasMessageContaining("Check the token").hasMessageNotContaining("hunter2");
    assertThat(failureOf(ingress(server.url()))).hasMessageContaining("Set username and password");
  }

  @Test
  void aSupplierIsAskedOnEachAttempt() {
    AtomicInteger generation = new AtomicInteger();
    Connector connector = supplied("", () -> "Bearer " + generation.incrementAndGet());

    connector.connect().close();
    connector.connect().close();

    assertThat(headers("Authorization")).containsExactly("Bearer 1", "Bearer 2");
  }

  @Test
  void aRotatedFileIsReadAtTheNextConnect(@TempDir Path secrets) throws IOException {
    Connector connector = ingress(server.url() + "token=${file:token}");
    try (Environment ignored = Environment.with(Map.of("QWP_SECRETS_DIR", secrets.toString()))) {
      assertThatThrownBy(connector::connect).isInstanceOf(QwpConfigException.class);
      Files.writeString(secrets.resolve("token"), "first\n");
      connector.connect().close();
      Files.writeString(secrets.resolve("token"), "");
      assertThat(failureOf(connector).isRetryable()).as("while it is being rewritten").isTrue();
      Files.writeString(secrets.resolve("token"), "second\n");
      connector.connect().close();
    }

    assertThat(headers("Authorization")).containsExactly("Bearer first", "Bearer second");
  }

  @Test
  void aFailingSupplierCanBeRetried() {
    Connector connector =
        supplied(
            "",
            () -> {
              throw new IllegalStateException("the identity provider is down");
            });

    assertThat(failureOf(connector).isRetryable()).isTrue();
  }

  @Test
  void aSupplierCannotAddHeadersOrStandBesideFixedCredentials() {
    assertThatThrownBy(() -> supplied("", () -> "Bearer a\r\nX-Other: b").connect())
        .isInstanceOf(QwpConfigException.class);
    assertThatThrownBy(() -> supplied("token=t", () -> "Bearer a"))
        .isInstanceOf(QwpConfigException.class);
    assertThat(server.requests()).isEmpty();
  }

  @Test
  void aSessionLoginPrecedesEachUpgradeAndItsCookiesReplaceTheCredentials() {
    grantSessions(server, "s");
    Connector connector =
        ingress("ws://" + server.address() + "/qdb?t=1;token=abc;service_account=o'neil");

    connector.connect().close();
    connector.connect().close();

    assertThat(server.requests().get(0).target())
        .isEqualTo(
            "/qdb/exec?t=1&query=assume%20service%20account%20%27o%27%27neil%27&session=true");
    assertThat(headers("Authorization")).containsExactly("Bearer abc", null, "Bearer abc", null);
    assertThat(headers("Cookie"))
        .containsExactly(
            null,
            "qdb_session=s1; qdbServiceAccount=a",
            null,
            "qdb_session=s2; qdbServiceAccount=a");
  }

  @Test
  void cookiesGoOnlyToTheEndpointThatSetThem() {
    try (ScriptedServer replica = ScriptedServer.start()) {
      replica.respondWith(
          request ->
              isLogin(request)
                  ? response(200, "", "Set-Cookie", "qdb_session=r")
                  : response(421, ""));
      grantSessions(server, "s");

      ingress(replica.url() + "addr=" + server.address() + ";token=abc;session_login=on")
          .connect()
          .close();

      assertThat(replica.requests().get(1).header("Cookie")).isEqualTo("qdb_session=r");
      assertThat(headers("Cookie")).containsExactly(null, "qdb_session=s1; qdbServiceAccount=a");
    }
  }

  @Test
  void aLoginCanBeMadeAlone() {
    grantSessions(server, "s");
    QwpConfig config = QwpConfig.parse(server.url() + "token=abc");

    String cookies =
        Connector.forEgress(config, ConnectHooks.none()).login(config.endpoints().get(0));

    assertThat(cookies).isEqualTo("qdb_session=s1; qdbServiceAccount=a");
    assertThat(server.connections()).isZero();
  }

  @Test
  void aRefusedLoginCarriesStatusAndBody() {
    server.respondWith(request -> response(400, "no such account"));

    ConnectFailedException failure = failureOf(ingress(server.url() + "token=t;service_account=x"));

    assertThat(failure.reason()).isEqualTo(Reason.LOGIN);
    assertThat(failure.httpStatus()).isEqualTo(400);
    assertThat(failure.httpBody()).isEqualTo("no such account");
  }

  @Test
  void aServiceAccountIsNeverSilentlyDropped() {
    server.respondWith(request -> isLogin(request) ? response(200, "{}") : null);

    assertThat(failureOf(ingress(server.url() + "token=t;service_account=x")).reason())
        .isEqualTo(Reason.LOGIN);
    assertThat(server.connections()).isZero();
  }

  private static void grantSessions(ScriptedServer target, String prefix) {
    AtomicInteger sessions = new AtomicInteger();
    target.respondWith(
        request ->
            isLogin(request)
                ? response(
                    200,
                    "{}",
                    "Set-Cookie",
                    "qdb_session=" + prefix + sessions.incrementAndGet() + "; HttpOnly; Path=/",
                    "Set-Cookie",
                    "tracker=1",
                    "Set-Cookie",
                    "qdbServiceAccount=a; HttpOnly")
                : null);
  }

  private static boolean isLogin(ScriptedRequest request) {
    return request.target().contains("/exec?");
  }

  private Connector supplied(String settings, Supplier<String> supplier) {
    return Connector.forIngress(
        QwpConfig.parse(server.url() + settings), ConnectHooks.none().withAuthorization(supplier));
  }

  private List<String> headers(String name) {
    return server.requests().stream().map(request -> request.header(name)).toList();
  }
}
