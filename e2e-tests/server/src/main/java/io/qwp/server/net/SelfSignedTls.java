package io.qwp.server.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** A certificate for {@code localhost} and 127.0.0.1, made once per database directory. */
public final class SelfSignedTls {
  private static final String ALIAS = "server";

  /**
   * The key store format requires a password. It protects nothing, as the certificate is valid only
   * for loopback.
   */
  private static final String STORE_PASSWORD = "loopback";

  private SelfSignedTls() {}

  /** Returns the PEM file that clients must trust. */
  public static Path certificate(Path directory) {
    return directory.resolve("tls.pem").toAbsolutePath();
  }

  /** Returns the server's TLS context, making the key and the PEM file if need be. */
  public static SslContext load(Path directory) throws IOException {
    Path file = directory.resolve("tls.p12");
    if (!Files.exists(file)) {
      generate(file);
    }
    try {
      char[] password = STORE_PASSWORD.toCharArray();
      KeyStore store = KeyStore.getInstance(file.toFile(), password);
      X509Certificate certificate = (X509Certificate) store.getCertificate(ALIAS);
      String base64 =
          Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(certificate.getEncoded());
      Files.writeString(
          certificate(directory),
          "-----BEGIN CERTIFICATE-----\n" + base64 + "\n-----END CERTIFICATE-----\n");
      return SslContextBuilder.forServer((PrivateKey) store.getKey(ALIAS, password), certificate)
          .sslProvider(SslProvider.JDK)
          .build();
    } catch (GeneralSecurityException e) {
      throw new IOException("cannot read " + file + "; delete it to get a new key", e);
    }
  }

  private static void generate(Path file) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of("-J-XX:TieredStopAtLevel=1", "-genkeypair", "-keyalg", "EC"));
    command.addAll(List.of("-alias", ALIAS, "-dname", "CN=localhost"));
    command.addAll(List.of("-startdate", "-1d", "-validity", "3650"));
    command.addAll(List.of("-ext", "SAN=dns:localhost,ip:127.0.0.1"));
    command.addAll(List.of("-keystore", file.toString(), "-storepass", STORE_PASSWORD));
    Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
    if (keytool.onExit().join().exitValue() != 0) {
      throw new IOException("keytool failed: " + output);
    }
  }
}
