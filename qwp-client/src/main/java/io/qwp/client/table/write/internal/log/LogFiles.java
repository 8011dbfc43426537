package io.qwp.client.table.write.internal.log;

import io.qwp.client.table.write.internal.ledger.WriterId;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.function.LongPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The files of one writer, in {@code <directory>/<database>/<writer>}.
 *
 * <p>Version 1 kept them in {@code <directory>/<writer>}, with a receipt for the last committed
 * log. Those are only read: they do not say which database they are for, so another job may need
 * them.
 */
public final class LogFiles {
  /** What a file holds. Its name is {@code v2-<sequence>.<kind>}. */
  public enum Kind {
    /** The frames of a log that is too large to be inline. */
    LOG,
    /** A {@link KeptLog}, which is written once the checkpoint is complete. */
    MANIFEST,
    /** Empty. A savepoint may hold the logs up to this one. */
    SAVEPOINT,
    /** Empty, and only of version 1. The logs up to this one are committed. */
    RECEIPT
  }

  public record File(String path, Kind kind, long sequence) {}

  private static final Pattern NAME =
      Pattern.compile("v[12]-(\\d{1,18})\\.(log|manifest|savepoint|receipt)");

  /**
   * The directory has a folder for each database, which has a folder for each writer, which has the
   * files.
   */
  private static final int LEVELS = 3;

  private final LogStorage storage;
  private final String path;
  private final String prefix;

  public LogFiles(LogStorage storage, String directory, String database, WriterId writer) {
    this.storage = storage;
    path = directory + (database.isEmpty() ? "" : "/" + database) + "/" + writer.name();
    prefix = path + (database.isEmpty() ? "/v1-" : "/v2-");
  }

  /** Null if the log's writer had no directory. */
  public static @Nullable LogFiles of(@Nullable LogStorage storage, LogManifest log) {
    String directory = log.directory();
    return storage == null || directory == null
        ? null
        : new LogFiles(storage, directory, log.database(), log.writer());
  }

  /** Deletes every writer's files that were last written before a time, and counts them. */
  public static int deleteOlderThan(LogStorage storage, String directory, Instant limit)
      throws IOException {
    return deleteOlderThan(storage, directory, limit, LEVELS);
  }

  private static int deleteOlderThan(LogStorage storage, String path, Instant limit, int levels)
      throws IOException {
    int deleted = 0;
    for (LogStorage.Entry entry : storage.list(path)) {
      String child = path + "/" + entry.name();
      if (entry.directory()) {
        deleted += levels > 1 ? deleteOlderThan(storage, child, limit, levels - 1) : 0;
      } else if (NAME.matcher(entry.name()).matches()
          && !entry.name().endsWith(".receipt")
          && entry.modified().isBefore(limit)) {
        storage.delete(child);
        deleted++;
      }
    }
    return deleted;
  }

  public String pathOf(Kind kind, long sequence) {
    return prefix + sequence + "." + kind.name().toLowerCase(Locale.ROOT);
  }

  OutputStream createLog(long sequence) throws IOException {
    return storage.create(pathOf(Kind.LOG, sequence));
  }

  InputStream openLog(long sequence, long offset) throws IOException {
    return storage.open(pathOf(Kind.LOG, sequence), offset);
  }

  void deleteLog(long sequence) throws IOException {
    storage.delete(pathOf(Kind.LOG, sequence));
  }

  void writeManifest(KeptLog kept) throws IOException {
    try (OutputStream out = storage.create(pathOf(Kind.MANIFEST, kept.log().sequence()))) {
      kept.write(out);
    }
  }

  KeptLog readManifest(long sequence) throws IOException {
    try (InputStream in = storage.open(pathOf(Kind.MANIFEST, sequence), 0)) {
      return KeptLog.read(in);
    }
  }

  /** Protects the logs up to this one from being deleted as orphans. */
  public void pin(long sequence) throws IOException {
    storage.create(pathOf(Kind.SAVEPOINT, sequence)).close();
  }

  boolean has(Kind kind, long sequence) throws IOException {
    return list().stream().anyMatch(file -> file.kind == kind && file.sequence == sequence);
  }

  /** The highest sequence among the files of a kind, or 0. */
  public static long last(List<File> files, Kind kind) {
    return files.stream().filter(f -> f.kind == kind).mapToLong(File::sequence).max().orElse(0);
  }

  public List<File> list() throws IOException {
    return storage.list(path).stream()
        .map(entry -> NAME.matcher(entry.name()))
        .filter(Matcher::matches)
        .map(
            name ->
                new File(
                    path + "/" + name.group(),
                    Kind.valueOf(name.group(2).toUpperCase(Locale.ROOT)),
                    Long.parseLong(name.group(1))))
        .toList();
  }

  public void delete(LongPredicate sequences) throws IOException {
    for (File file : list()) {
      if (sequences.test(file.sequence)) {
        storage.delete(file.path);
      }
    }
  }

  public void deleteDirectoryIfEmpty() throws IOException {
    if (storage.list(path).isEmpty()) {
      storage.delete(path);
    }
  }
}
