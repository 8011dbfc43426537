package io.qwp.flink.sink.internal;

import io.qwp.client.table.write.internal.log.LogStorage;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.util.IOUtils;

/** Keeps logs on any of Flink's file systems. */
@Internal
public final class FlinkLogStorage implements LogStorage {

  public static String normalize(String directory) {
    return new Path(directory.strip()).toString();
  }

  @Override
  public OutputStream create(String path) throws IOException {
    Path file = new Path(path);
    FileSystem fileSystem = file.getFileSystem();
    FSDataOutputStream out = fileSystem.create(file, FileSystem.WriteMode.OVERWRITE);
    if (fileSystem.isDistributedFS()) {
      // Files on other file systems are durable once closed, and object stores may not support
      // sync.
      return out;
    }
    boolean local = "file".equals(fileSystem.getUri().getScheme());
    return new SyncedOutputStream(out, local ? () -> syncLocal(file) : null);
  }

  /** Syncs through a descriptor of its own, so any thread may call it. */
  private static Path syncLocal(Path file) throws IOException {
    try (FileChannel channel =
        FileChannel.open(new File(file.getPath()).toPath(), StandardOpenOption.WRITE)) {
      channel.force(false);
    }
    return file;
  }

  @Override
  public InputStream open(String path, long offset) throws IOException {
    Path file = new Path(path);
    FSDataInputStream in = file.getFileSystem().open(file);
    try {
      in.seek(offset);
    } catch (IOException e) {
      IOUtils.closeQuietly(in);
      throw e;
    }
    return in;
  }

  @Override
  public List<Entry> list(String directory) throws IOException {
    Path path = new Path(directory);
    try {
      FileStatus[] files = path.getFileSystem().listStatus(path);
      return files == null ? List.of() : Arrays.stream(files).map(FlinkLogStorage::entry).toList();
    } catch (FileNotFoundException missing) {
      return List.of();
    }
  }

  @Override
  public void delete(String path) throws IOException {
    Path file = new Path(path);
    FileSystem fileSystem = file.getFileSystem();
    if (!fileSystem.delete(file, false) && fileSystem.exists(file)) {
      throw new IOException("Cannot delete " + file);
    }
  }

  private static Entry entry(FileStatus file) {
    return new Entry(
        file.getPath().getName(), file.isDir(), Instant.ofEpochMilli(file.getModificationTime()));
  }
}
