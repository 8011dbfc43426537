package io.qwp.client.journal.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * Real files whose operations a test can watch or fail. It only pretends to sync, and remembers
 * what a power cut would leave.
 */
public final class SimulatedDisk extends Disk {
  public enum Operation {
    OPEN,
    WRITE,
    RESIZE,
    SYNC,
    MOVE,
    DELETE,
    SYNC_DIRECTORY
  }

  /** Runs before each operation, and fails it by throwing. */
  interface Hook {
    void before(Operation operation, Path path) throws IOException;
  }

  private static final class Inode {
    byte[] synced = new byte[0];
  }

  private final Map<Path, Inode> names = new HashMap<>();
  private final Map<Path, Inode> syncedNames = new HashMap<>();
  private volatile Hook hook = (operation, path) -> {};

  void hook(Hook newHook) {
    hook = newHook;
  }

  /** Fails this operation on files whose names end so, until {@link #heal}. */
  public void fail(Operation failing, String suffix) {
    hook(
        (operation, path) -> {
          if (operation == failing && path.toString().endsWith(suffix)) {
            throw new IOException("No space left on device");
          }
        });
  }

  public void heal() {
    hook((operation, path) -> {});
  }

  /** What is left if nothing was written back unasked. */
  synchronized SlotImage afterPowerCut(Path directory) {
    return image(syncedNames, directory);
  }

  /** What is left if the directory was written back, but no file. */
  synchronized SlotImage afterPowerCutWithNames(Path directory) {
    return image(names, directory);
  }

  @Override
  DiskFile open(Path path) throws IOException {
    hook.before(Operation.OPEN, path);
    Inode inode = inode(path);
    return new DiskFile(path, "rw") {
      @Override
      synchronized void resize(long size) throws IOException {
        hook.before(Operation.RESIZE, path);
        super.resize(size);
      }

      @Override
      synchronized void write(long position, byte[] bytes, int offset, int length)
          throws IOException {
        // Half gets through first, as on a disk that fills up or in a process that is killed.
        super.write(position, bytes, offset, length / 2);
        hook.before(Operation.WRITE, path);
        super.write(position, bytes, offset, length);
      }

      @Override
      void sync() throws IOException {
        hook.before(Operation.SYNC, path);
        byte[] contents = read(0, (int) size());
        synchronized (SimulatedDisk.this) {
          inode.synced = contents;
        }
      }
    };
  }

  @Override
  DiskFile openToRead(Path path) throws IOException {
    hook.before(Operation.OPEN, path);
    return super.openToRead(path);
  }

  @Override
  void move(Path from, Path to) throws IOException {
    hook.before(Operation.MOVE, from);
    super.move(from, to);
    synchronized (this) {
      if (Files.isRegularFile(to)) {
        names.put(to, inode(from));
        names.remove(from);
      }
    }
  }

  @Override
  void delete(Path path) throws IOException {
    hook.before(Operation.DELETE, path);
    super.delete(path);
    synchronized (this) {
      names.remove(path);
    }
  }

  @Override
  void syncDirectory(Path directory) throws IOException {
    hook.before(Operation.SYNC_DIRECTORY, directory);
    synchronized (this) {
      syncedNames.keySet().removeIf(path -> directory.equals(path.getParent()));
      names.forEach(
          (path, inode) -> {
            if (directory.equals(path.getParent())) {
              syncedNames.put(path, inode);
            }
          });
    }
  }

  private synchronized Inode inode(Path path) {
    return names.computeIfAbsent(path, unknown -> new Inode());
  }

  private static SlotImage image(Map<Path, Inode> entries, Path directory) {
    Map<String, byte[]> files = new TreeMap<>();
    entries.forEach(
        (path, inode) -> {
          if (directory.equals(path.getParent())) {
            files.put(path.getFileName().toString(), inode.synced);
          }
        });
    return new SlotImage(files);
  }
}
