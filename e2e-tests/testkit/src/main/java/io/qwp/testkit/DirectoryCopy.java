package io.qwp.testkit;

import io.qwp.server.Directories;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A snapshot of a server's files. Restoring it simulates a server that has lost its latest writes.
 */
public record DirectoryCopy(Path original, Path copy) {
  /** Copies the directory, which nothing may change meanwhile. */
  public static DirectoryCopy of(Path original) {
    try {
      Path copy = Files.createTempDirectory("qwp-copy-").resolve("files");
      // Unlike Files.copy, cp keeps the engine's files sparse.
      Process cp =
          new ProcessBuilder("cp", "-Rp", original.toString(), copy.toString()).inheritIO().start();
      if (cp.onExit().join().exitValue() != 0) {
        throw new IOException("cannot copy " + original);
      }
      return new DirectoryCopy(original, copy);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Puts the copy in the original's place, while the server is stopped. */
  public void putBack() {
    try {
      Directories.delete(original);
      Files.move(copy, original);
      Files.delete(copy.getParent());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
