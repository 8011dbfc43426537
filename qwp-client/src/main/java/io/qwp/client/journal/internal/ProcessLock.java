package io.qwp.client.journal.internal;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An exclusive kernel lock on a file, with the holder's process id in {@code <file>.pid}.
 *
 * <p>A process loses a POSIX lock when it closes <em>any</em> descriptor of the file, so a second
 * contender in this JVM must not even open it. Contenders therefore first take a shared lock on the
 * pid file. It means nothing to other processes, but the JVM refuses it to a second taker whatever
 * its class loader or its spelling of the path.
 */
final class ProcessLock implements Closeable {
  /**
   * The locked position lies beyond any content, because Windows forbids writes to a locked range.
   */
  private static final long GUARD_POSITION = Integer.MAX_VALUE;

  private final Path path;
  private final RandomAccessFile pidFile;
  private final RandomAccessFile lockFile;
  private final @Nullable Object fileKey;

  private ProcessLock(Path path, RandomAccessFile pidFile, RandomAccessFile lockFile)
      throws IOException {
    this.path = path;
    this.pidFile = pidFile;
    this.lockFile = lockFile;
    this.fileKey = fileKey(path);
    pidFile.setLength(0);
    pidFile.write((ProcessHandle.current().pid() + "\n").getBytes(StandardCharsets.US_ASCII));
  }

  /** Takes the lock, or returns null if it is held. */
  static @Nullable ProcessLock tryAcquire(Path path) throws IOException {
    ProcessLock lock = null;
    RandomAccessFile lockFile = null;
    RandomAccessFile pidFile = new RandomAccessFile(pidPath(path).toFile(), "rw");
    try {
      if (pidFile.getChannel().tryLock(GUARD_POSITION, 1, true) != null) {
        lockFile = new RandomAccessFile(path.toFile(), "rw");
        if (lockFile.getChannel().tryLock() != null) {
          lock = new ProcessLock(path, pidFile, lockFile);
        }
      }
      return lock;
    } catch (OverlappingFileLockException heldInThisJvm) {
      return null;
    } finally {
      if (lock == null) {
        release(pidFile, lockFile);
      }
    }
  }

  /** Names the last holder, for messages only. */
  static String holder(Path path) throws IOException {
    String pid = new String(Files.readAllBytes(pidPath(path)), StandardCharsets.US_ASCII).strip();
    return pid.isEmpty() ? "another process" : "process " + pid;
  }

  /** False once the file was deleted or replaced, which lets a second holder in. */
  boolean isHeld() throws IOException {
    try {
      return Objects.equals(fileKey, fileKey(path));
    } catch (NoSuchFileException deleted) {
      return false;
    }
  }

  @Override
  public void close() throws IOException {
    release(pidFile, lockFile);
  }

  private static void release(RandomAccessFile pidFile, @Nullable RandomAccessFile lockFile)
      throws IOException {
    try (pidFile) {
      if (lockFile != null) {
        lockFile.close();
      }
    }
  }

  private static Path pidPath(Path path) {
    return path.resolveSibling(path.getFileName() + ".pid");
  }

  private static @Nullable Object fileKey(Path path) throws IOException {
    return Files.readAttributes(path, BasicFileAttributes.class).fileKey();
  }
}
