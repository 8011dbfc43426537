package io.qwp.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URLEncoder;
import java.util.Map;

/** One request to {@code /exec}. */
final class Exec {
  private static final int TIMEOUT_MILLIS = 120_000;
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_LONG_FOR_INTS);

  private Exec() {}

  static Map<?, ?> get(String address, String sql) {
    URI uri = URI.create("http://" + address + "/exec?query=" + URLEncoder.encode(sql, UTF_8));
    try {
      HttpURLConnection http = (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
      http.setConnectTimeout(TIMEOUT_MILLIS);
      http.setReadTimeout(TIMEOUT_MILLIS);
      try (InputStream body =
          http.getResponseCode() == HttpURLConnection.HTTP_BAD_REQUEST
              ? http.getErrorStream()
              : http.getInputStream()) {
        return JSON.readValue(body, Map.class);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("/exec at " + address + " failed for: " + sql, e);
    }
  }
}
