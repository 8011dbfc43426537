package io.qwp.client.journal.internal;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/**
 * The file system operations that the journal's guarantees depend on. Tests replace them to
 * simulate faults.
 */
public class Disk {
  private static final boolean WINDOWS = File.separatorChar == '\\';

  /** Opens a file to read and write, creating it if it is missing. */
  DiskFile open(Path path) throws IOException {
    return new DiskFile(path, "rw");
  }

  DiskFile openToRead(Path path) throws IOException {
    return new DiskFile(path, "r");
  }

  void move(Path from, Path to) throws IOException {
    Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
  }

  void delete(Path path) throws IOException {
    Files.deleteIfExists(path);
  }

  /** Makes the directory's entries durable. Windows has no such call. */
  void syncDirectory(Path directory) throws IOException {
    if (WINDOWS) {
      return;
    }
    // A FileChannel fails on an interrupted thread, but such a thread must still be able to
    // close its journal.
    boolean interrupted = Thread.interrupted();
    try (FileChannel channel = FileChannel.open(directory)) {
      channel.force(true);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
