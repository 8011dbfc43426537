package io.qwp.client.table.write.internal;

import io.qwp.client.table.write.internal.log.LogStorage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/** Files in a map. A file is empty until its stream is closed. */
public final class MemoryStorage implements LogStorage {
  public static final Instant MODIFIED = Instant.parse("2026-01-01T00:00:00Z");

  public final Map<String, byte[]> files = new ConcurrentSkipListMap<>();

  /** Runs before each change, and may throw. */
  Runnable beforeChange = () -> {};

  public List<String> logs() {
    return files.keySet().stream().filter(path -> path.endsWith(".log")).toList();
  }

  @Override
  public OutputStream create(String path) {
    beforeChange.run();
    files.put(path, new byte[0]);
    return new ByteArrayOutputStream() {
      @Override
      public void close() {
        files.put(path, toByteArray());
      }
    };
  }

  @Override
  public InputStream open(String path, long offset) throws IOException {
    byte[] bytes = files.get(path);
    if (bytes == null) {
      throw new FileNotFoundException(path);
    }
    return new ByteArrayInputStream(bytes, (int) offset, bytes.length);
  }

  @Override
  public List<Entry> list(String directory) {
    return files.keySet().stream()
        .filter(path -> path.startsWith(directory + "/"))
        .map(path -> path.substring(directory.length() + 1).split("/", -1))
        .map(names -> new Entry(names[0], names.length > 1, MODIFIED))
        .distinct()
        .toList();
  }

  @Override
  public void delete(String path) {
    beforeChange.run();
    files.remove(path);
  }
}
