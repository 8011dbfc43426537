package io.qwp.testkit;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP request that a {@link ScriptedServer} received.
 *
 * @param target the path and query, as sent
 * @param headers by name in any letter case
 */
public record ScriptedRequest(String target, Map<String, String> headers) {
  public @Nullable String header(String name) {
    return headers.get(name);
  }

  /** Reads up to the blank line, and no further. */
  public static ScriptedRequest read(InputStream in) throws IOException {
    String[] requestLine = readLine(in).split(" ", -1);
    if (requestLine.length != 3) {
      throw new IOException("not an HTTP request");
    }
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String line = readLine(in); !line.isEmpty(); line = readLine(in)) {
      String[] header = line.split(":", 2);
      headers.put(header[0], header.length == 2 ? header[1].strip() : "");
    }
    return new ScriptedRequest(requestLine[1], headers);
  }

  private static String readLine(InputStream in) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        throw new EOFException();
      }
      line.append((char) next);
    }
    return line.toString().strip();
  }
}
