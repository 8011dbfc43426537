package io.qwp.client.table.write.internal;

import io.qwp.client.table.write.LogStorage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The files of one writer: {@code <n>.log}, and the empty {@code <n>.receipt}, which says that its
 * logs up to n are committed. A receipt is never overwritten, so a zombie cannot lower it.
 */
public final class LogFiles {
  private static final Pattern LOG = Pattern.compile("v1-(\\d{1,18})\\.log");
  private static final Pattern RECEIPT = Pattern.compile("v1-(\\d{1,18})\\.receipt");

  private final LogStorage storage;
  private final String path;

  LogFiles(LogStorage storage, String directory, String writerId) {
    this.storage = storage;
    this.path = directory + "/" + writerId;
  }

  /** Deletes every writer's logs that were last written before a time, and counts them. */
  public static int deleteOlderThan(LogStorage storage, String directory, Instant limit)
      throws IOException {
    int deleted = 0;
    for (LogStorage.Entry writer : storage.list(directory)) {
      String path = directory + "/" + writer.name();
      for (LogStorage.Entry file :
          writer.directory() ? storage.list(path) : List.<LogStorage.Entry>of()) {
        if (LOG.matcher(file.name()).matches() && file.modified().isBefore(limit)) {
          storage.delete(path + "/" + file.name());
          deleted++;
        }
      }
    }
    return deleted;
  }

  String logPath(long sequence) {
    return path + "/v1-" + sequence + ".log";
  }

  OutputStream createLog(long sequence) throws IOException {
    return storage.create(logPath(sequence));
  }

  InputStream openLog(long sequence, long offset) throws IOException {
    return storage.open(logPath(sequence), offset);
  }

  void deleteLog(long sequence) throws IOException {
    storage.delete(logPath(sequence));
  }

  boolean hasLog(long sequence) throws IOException {
    return sequences(LOG).contains(sequence);
  }

  /** The highest sequence that is known to be committed, or 0. */
  long readReceipt() throws IOException {
    return sequences(RECEIPT).stream().max(Long::compare).orElse(0L);
  }

  void writeReceipt(long sequence, long previous) throws IOException {
    storage.create(receiptPath(sequence)).close();
    if (previous > 0) {
      storage.delete(receiptPath(previous));
    }
  }

  private String receiptPath(long sequence) {
    return path + "/v1-" + sequence + ".receipt";
  }

  private List<Long> sequences(Pattern name) throws IOException {
    return storage.list(path).stream()
        .map(entry -> name.matcher(entry.name()))
        .filter(Matcher::matches)
        .map(match -> Long.valueOf(match.group(1)))
        .toList();
  }
}
