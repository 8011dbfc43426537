package io.qwp.client.transport;

import static io.qwp.client.transport.Connectors.egress;
import static io.qwp.client.transport.Connectors.failureOf;
import static io.qwp.client.transport.Connectors.ingress;
import static io.qwp.client.transport.Connectors.payload;
import static io.qwp.client.transport.Connectors.randomBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.ConnectFailedException;
import io.qwp.client.error.ConnectFailedException.Reason;
import io.qwp.client.error.QwpConfigException;
import io.qwp.testkit.ScriptedServer;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.Arrays;
import java.util.Base64;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TlsTest {
  private static final String PASSWORD = "changeit";

  @TempDir static Path dir;
  private static Certificate certificate;
  private static SSLContext context;
  private static Path pem;

  private final ScriptedServer server =
      ScriptedServer.startTls(context).onConnect(WebSocketTest::echo);

  /** The certificate names 127.0.0.1, and so not localhost. */
  @BeforeAll
  static void createCertificate() throws Exception {
    Path file = dir.resolve("server.p12");
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    Process process =
        new ProcessBuilder(
                keytool,
                "-genkeypair",
                "-alias",
                "server",
                "-keyalg",
                "EC",
                "-dname",
                "CN=test",
                "-ext",
                "san=ip:127.0.0.1",
                "-keystore",
                file.toString(),
                "-storepass",
                PASSWORD)
            .start();
    assertThat(process.waitFor()).isZero();
    KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(store, PASSWORD.toCharArray());
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    certificate = store.getCertificate("server");
    String encoded = Base64.getMimeEncoder().encodeToString(certificate.getEncoded());
    pem =
        Files.writeString(
            dir.resolve("ca.pem"),
            "# A comment\r\n-----BEGIN CERTIFICATE-----\r\n"
                + encoded
                + "\r\n-----END CERTIFICATE-----\r\n");
  }

  @AfterEach
  void stopServer() {
    server.close();
  }

  @Test
  void largeMessagesTravelBothWaysUnderAPemRoot() {
    String url = server.url() + "tls_roots=" + pem;
    byte[] large = randomBytes(1_000_003);

    for (Connector connector : new Connector[] {ingress(url), egress(url)}) {
      try (WebSocket socket = connector.connect()) {
        assertThat(Arrays.mismatch(payload(WebSocketTest.roundTrip(socket, large)), large))
            .isEqualTo(-1);
        assertEchoes(socket);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"JKS", "PKCS12"})
  void rootsMayBeAKeyStore(String type) throws Exception {
    KeyStore roots = KeyStore.getInstance(type);
    roots.load(null, null);
    roots.setCertificateEntry("root", certificate);
    Path file = dir.resolve("roots-" + type);
    try (OutputStream out = Files.newOutputStream(file)) {
      roots.store(out, PASSWORD.toCharArray());
    }
    String url = server.url() + "tls_roots=" + file;

    assertConnects(ingress(url + ";tls_roots_password=" + PASSWORD));
    assertThatThrownBy(() -> ingress(url + ";tls_roots_password=hunter2"))
        .isInstanceOf(QwpConfigException.class)
        .hasMessageNotContaining("hunter2");
    assertThatThrownBy(() -> ingress(url)).hasMessageContaining("with tls_roots_password");
  }

  @Test
  void anUntrustedCertificateIsRefusedBeforeAnyCredentialIsSent() {
    ConnectFailedException failure = failureOf(ingress(server.url() + "token=t"));

    assertThat(failure.reason()).isEqualTo(Reason.TLS);
    assertThat(failure).hasMessageContaining("set tls_roots");
    assertThat(server.requests()).isEmpty();
  }

  @Test
  void aCertificateForAnotherHostIsRefusedUnlessVerificationIsOff() {
    String url = "wss::addr=localhost:" + server.port() + ";";

    assertThat(failureOf(ingress(url + "tls_roots=" + pem)).reason()).isEqualTo(Reason.TLS);
    assertThat(failureOf(withContext(url)).reason()).isEqualTo(Reason.TLS);
    assertConnects(ingress(url + "tls_verify=unsafe_off"));
  }

  @Test
  void unusableRootsFailBeforeConnecting() throws Exception {
    Path empty = Files.writeString(dir.resolve("empty.pem"), "");
    Path text = Files.writeString(dir.resolve("text.pem"), "not a certificate");

    for (Path roots : new Path[] {empty, text, dir.resolve("missing.pem")}) {
      assertThatThrownBy(() -> ingress(server.url() + "tls_roots=" + roots))
          .isInstanceOf(QwpConfigException.class)
          .hasMessageContaining("cannot read tls_roots " + roots);
    }
  }

  @Test
  void aSuppliedContextNeedsWssAndNoTlsKeys() {
    assertConnects(withContext(server.url()));
    assertThatThrownBy(() -> withContext(server.url() + "tls_verify=on"))
        .isInstanceOf(QwpConfigException.class);
    assertThatThrownBy(() -> withContext("ws::addr=" + server.address()))
        .isInstanceOf(QwpConfigException.class);
  }

  @Test
  void tlsRunsInsideAProxyTunnel() throws Exception {
    try (TunnelServer proxy = new TunnelServer(Proxy.Type.HTTP, server)) {
      ConnectHooks hooks = ConnectHooks.none().withSslContext(context).withProxy(proxy.proxy());

      assertConnects(Connector.forIngress(QwpConfig.parse(server.url()), hooks));
      assertThat(proxy.destination()).isEqualTo(server.address());
    }
  }

  @Test
  void aSendToAServerThatStopsReadingTimesOut() {
    server.onConnect(peer -> {});
    WebSocket socket = withContext(server.url() + "send_timeout_ms=200").connect();

    assertThatThrownBy(() -> socket.send(new byte[48 << 20], 0, 48 << 20))
        .hasMessageContaining("delivery is unknown");
  }

  @Test
  void aPlainClientOfATlsServerIsToldToUseWss() {
    assertThat(failureOf(ingress("ws::addr=" + server.address()))).hasMessageContaining("wss::");
  }

  @Test
  void connectTimeoutCoversTheTlsHandshake() throws Exception {
    try (ServerSocket silent = new ServerSocket(0, 8, InetAddress.getLoopbackAddress())) {
      String url = "wss::addr=127.0.0.1:" + silent.getLocalPort() + ";auth_timeout_ms=600000;";
      ConnectFailedException failure;
      long limit = 50;
      do { // On a busy machine an earlier phase may use up a short limit.
        limit *= 2;
        failure = failureOf(withContext(url + "connect_timeout=" + limit));
      } while (!failure.getMessage().contains("TLS handshake") && limit < 10_000);

      assertThat(failure.reason()).isEqualTo(Reason.TIMEOUT);
      assertThat(failure)
          .hasMessageContaining("TLS handshake did not finish within connect_timeout");
    }
  }

  private static Connector withContext(String url) {
    return Connector.forIngress(QwpConfig.parse(url), ConnectHooks.none().withSslContext(context));
  }

  private static void assertConnects(Connector connector) {
    try (WebSocket socket = connector.connect()) {
      assertEchoes(socket);
    }
  }

  private static void assertEchoes(WebSocket socket) {
    assertThat(payload(WebSocketTest.roundTrip(socket, randomBytes(9)))).isEqualTo(randomBytes(9));
  }
}
