package io.qwp.client.transport;

import io.qwp.client.config.ConfigKey;
import io.qwp.client.config.Endpoint;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.config.Scheme;
import io.qwp.client.error.QwpConfigException;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * The TLS settings of a {@code wss} connection. Certificate files are read once, when the client is
 * built.
 */
final class Tls {
  private final SSLContext context;
  private final boolean verify;

  private Tls(SSLContext context, boolean verify) {
    this.context = context;
    this.verify = verify;
  }

  /** Null for a plain {@code ws} connection. */
  static @Nullable Tls of(QwpConfig config, @Nullable SSLContext supplied) {
    if (supplied != null) {
      checkSuppliedContextFits(config);
      return new Tls(supplied, true);
    }
    if (config.scheme() != Scheme.WSS) {
      return null;
    }
    try {
      if (!config.get(Keys.TLS_VERIFY)) {
        return new Tls(trusting(new TrustAnyone()), false);
      }
      return new Tls(
          config.isSet(Keys.TLS_ROOTS) ? privateRoots(config) : SSLContext.getDefault(), true);
    } catch (GeneralSecurityException e) {
      throw new QwpConfigException("cannot set up TLS: " + e.getMessage(), e);
    }
  }

  SSLEngine newEngine(Endpoint endpoint) {
    SSLEngine engine = context.createSSLEngine(endpoint.host(), endpoint.port());
    engine.setUseClientMode(true);
    if (verify) {
      SSLParameters parameters = engine.getSSLParameters();
      parameters.setEndpointIdentificationAlgorithm("HTTPS");
      engine.setSSLParameters(parameters);
    }
    return engine;
  }

  private static void checkSuppliedContextFits(QwpConfig config) {
    if (config.scheme() != Scheme.WSS) {
      throw new QwpConfigException("an SSLContext needs TLS; start the string with wss::");
    }
    for (ConfigKey<?> key : List.of(Keys.TLS_VERIFY, Keys.TLS_ROOTS)) {
      if (config.isSet(key)) {
        throw new QwpConfigException("an SSLContext decides what is trusted; remove " + key);
      }
    }
  }

  private static SSLContext privateRoots(QwpConfig config) throws GeneralSecurityException {
    File file = new File(config.get(Keys.TLS_ROOTS));
    Optional<char[]> password =
        config
            .find(Keys.TLS_ROOTS_PASSWORD)
            .map(text -> config.resolve(Keys.TLS_ROOTS_PASSWORD).toCharArray());
    KeyStore roots;
    try {
      roots = password.isPresent() ? KeyStore.getInstance(file, password.get()) : readPem(file);
      if (roots.size() == 0) {
        throw new IOException("it holds no certificate");
      }
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw new QwpConfigException(
          "cannot read tls_roots %s (%s); it must be a PEM file, or a JKS or PKCS#12 file with tls_roots_password"
              .formatted(file, e.getMessage()),
          e);
    }
    TrustManagerFactory factory =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(roots);
    return trusting(factory.getTrustManagers());
  }

  private static KeyStore readPem(File file) throws IOException, GeneralSecurityException {
    KeyStore roots = KeyStore.getInstance("PKCS12");
    roots.load(null, null);
    try (InputStream in = new FileInputStream(file)) {
      for (Certificate root : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
        roots.setCertificateEntry("root-" + roots.size(), root);
      }
    }
    return roots;
  }

  private static SSLContext trusting(TrustManager... managers) throws GeneralSecurityException {
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, managers, null);
    return context;
  }

  /** Accepts every certificate, for {@code tls_verify=unsafe_off}. */
  private static final class TrustAnyone implements X509TrustManager {
    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType) {}

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType) {}

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }
}
