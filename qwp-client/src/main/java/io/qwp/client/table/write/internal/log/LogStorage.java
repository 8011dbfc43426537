package io.qwp.client.table.write.internal.log;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;

/**
 * Storage that outlives a writer and that every writer can reach. Paths are separated by slashes.
 * No file is renamed or appended to, so an object store works.
 */
public interface LogStorage {

  /** A file or directory. The name is the last part of its path. */
  record Entry(String name, boolean directory, Instant modified) {}

  /** Creates or replaces a file, and its parents. The file is durable once the stream is closed. */
  OutputStream create(String path) throws IOException;

  InputStream open(String path, long offset) throws IOException;

  /** Lists a directory. A missing directory is empty. */
  List<Entry> list(String directory) throws IOException;

  /** Deletes a file or an empty directory, if it exists. */
  void delete(String path) throws IOException;
}
