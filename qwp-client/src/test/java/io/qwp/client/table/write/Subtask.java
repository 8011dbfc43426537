package io.qwp.client.table.write;

import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A writer and its committer, driven by hand as Flink would drive them. */
final class Subtask implements WriteListener, AutoCloseable {
  static final LogOptions FILES = new LogOptions("logs", 0, false);
  static final LogOptions INLINE = new LogOptions("logs", 1 << 20, false);

  final LogCommitter committer;
  final Set<String> suspended = ConcurrentHashMap.newKeySet();
  Runnable afterTableCheck = () -> {};
  int replays;
  int rollbacks;

  private final WriteSpec<Event> spec;
  private LogWriter<Event> writer;

  Subtask(WriteSpec.Builder<Event> spec, LogStorage storage) {
    this(spec, storage, FILES, 8);
  }

  Subtask(WriteSpec.Builder<Event> spec, LogStorage storage, LogOptions options, int maxOpen) {
    this.spec = spec.build();
    committer = new LogCommitter(this.spec, storage, options, maxOpen, this);
  }

  /** Made on first use, as restored logs are committed before the writer starts. */
  LogWriter<Event> writer() {
    if (writer == null) {
      writer = LogWriter.openBeside(committer, spec, this);
    }
    return writer;
  }

  void write(long fromId, long toId) {
    for (long id = fromId; id < toId; id++) {
      writer().write(Event.of(id));
    }
  }

  /** The log as a checkpoint gives it back. */
  PreparedLog prepare() throws IOException {
    return PreparedLog.fromBytes(PreparedLog.VERSION, writer().prepare().orElseThrow().toBytes());
  }

  PreparedLog prepare(long fromId, long toId) throws IOException {
    write(fromId, toId);
    return prepare();
  }

  PreparedLog prepare(Event... events) throws IOException {
    for (Event event : events) {
      writer().write(event);
    }
    return prepare();
  }

  void commit(PreparedLog... logs) throws IOException {
    for (PreparedLog log : logs) {
      committer.commit(log);
    }
  }

  @Override
  public void onReplay() {
    replays++;
  }

  @Override
  public void onRollback() {
    rollbacks++;
  }

  @Override
  public void onTableChecked(String table, boolean isSuspended) {
    if (isSuspended) {
      suspended.add(table);
    } else {
      suspended.remove(table);
    }
    afterTableCheck.run();
  }

  @Override
  public void close() {
    if (writer != null) {
      writer.close();
    }
    committer.close();
  }
}
