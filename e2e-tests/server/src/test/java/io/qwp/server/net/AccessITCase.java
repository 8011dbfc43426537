package io.qwp.server.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.server.EmbeddedServer;
import io.qwp.server.settings.ServerSettings;
import io.qwp.server.support.Message;
import io.qwp.server.support.RawSocket;
import io.qwp.server.support.Reader;
import io.qwp.server.support.TestServer;
import io.qwp.server.support.Writer;
import io.qwp.server.wire.Status;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AccessITCase {
  private static final String BASIC = "Authorization: Basic YWRtaW46cXVlc3Q=";

  @Test
  void tlsServerAdmitsOnlyItsUserItsTokenAndTheirSessions() throws Exception {
    try (TestServer server =
        new TestServer(
            s -> s.tls(true).basicAuth("admin", "quest").bearerToken("t0k").autoCreate(false))) {
      assertThat(head(server, RawSocket.upgrade("/write/v4")).status).isEqualTo(401);
      assertThat(head(server, RawSocket.upgrade("/read/v1", "Authorization: Bearer x")).status)
          .isEqualTo(401);
      assertThat(head(server, RawSocket.get("/exec?query=1", "Cookie: qdb_session=qs1")).status)
          .isEqualTo(401);
      assertThatThrownBy(server::writer).isInstanceOf(IOException.class);

      RawSocket login = head(server, RawSocket.get("/exec?query=select+1&session=true", BASIC));
      String cookie = "Cookie: " + login.headers.get("Set-Cookie").split(";")[0];

      try (Reader reader = new Reader(connectTls(server), "/read/v1", cookie);
          Writer writer =
              new Writer(connectTls(server), "/write/v4", "Authorization: Bearer t0k")) {
        assertThat(reader.query("long_sequence(100000)").lines()).hasSize(100_000);
        writer.send(Message.rows("missing", 0, 1).committing());
        assertThat(writer.assertRejected(0, Status.INTERNAL_ERROR))
            .startsWith("failed to create table update details");
      }
    }
  }

  @Test
  void connectionPastTheLimitWaitsUntilAnotherEnds() throws IOException {
    try (TestServer server = new TestServer(s -> s.connectionLimit(1));
        Writer first = server.writer();
        Socket second = server.connect()) {
      for (int i = 0; i < 100; i++) {
        first.assertSilent();
      }
      assertThat(server.server.stats().acceptedConnections()).isEqualTo(1);
      first.close();
      assertThat(new RawSocket(second, RawSocket.upgrade("/write/v4")).status).isEqualTo(101);
    }
  }

  @Test
  void silentConnectionIsDropped() throws IOException {
    try (TestServer server = new TestServer(s -> s.idleTimeout(Duration.ofMillis(20)));
        Socket silent = server.connect()) {
      silent.setSoTimeout(60_000);
      assertThat(silent.getInputStream().read()).isEqualTo(-1);
    }
  }

  @Test
  void busyPortIsNamedAndLeavesTheDirectoryUsable(@TempDir Path directory) throws IOException {
    ServerSettings defaults = ServerSettings.builder().build();
    int busy = TestServer.shared().server.port();
    assertThatThrownBy(() -> EmbeddedServer.start(directory, busy, defaults))
        .hasMessageStartingWith("cannot listen on 127.0.0.1:" + busy);
    try (EmbeddedServer server = EmbeddedServer.start(directory, 0, defaults)) {
      assertThatThrownBy(() -> EmbeddedServer.start(directory, 0, defaults))
          .hasMessageStartingWith("QuestDB cannot start in " + directory);
      assertThat(TestServer.http(server.port(), "/exec?query=SELECT+1")).contains("[[1]]");
    }
  }

  @Test
  void listenersCannotLeaveLoopback(@TempDir Path directory) {
    // The PostgreSQL listener is off, so nothing would be bound even without the check.
    ServerSettings open =
        ServerSettings.builder().engineProperty("pg.net.bind.to", "0.0.0.0:0").build();
    assertThatThrownBy(() -> EmbeddedServer.start(directory, 0, open))
        .hasMessageContaining("must stay on 127.0.0.1");
  }

  private static RawSocket head(TestServer server, String request) throws Exception {
    try (RawSocket socket = new RawSocket(connectTls(server), request)) {
      return socket;
    }
  }

  private static Socket connectTls(TestServer server) throws IOException, GeneralSecurityException {
    KeyStore roots = KeyStore.getInstance("PKCS12");
    roots.load(null, null);
    try (InputStream pem = Files.newInputStream(server.server.certificate())) {
      roots.setCertificateEntry(
          "server", CertificateFactory.getInstance("X.509").generateCertificate(pem));
    }
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(roots);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    SSLSocket socket =
        (SSLSocket)
            context.getSocketFactory().createSocket(EmbeddedServer.HOST, server.server.port());
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    socket.setSSLParameters(parameters);
    return socket;
  }
}
