package io.qwp.client.table.write.internal;

import io.qwp.client.table.write.internal.commit.TaskPlace;
import io.qwp.client.table.write.internal.link.RemoteServer;
import io.qwp.client.table.write.internal.link.Server;
import io.qwp.client.table.write.internal.link.ServerLink;
import io.qwp.client.table.write.internal.log.LogStorage;
import io.qwp.client.table.write.internal.log.PreparedLog;
import io.qwp.client.table.write.internal.spec.LogOptions;
import io.qwp.client.table.write.internal.spec.WriteListener;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;

/** A writer and its committer, driven by hand as Flink would drive them. */
public final class Subtask implements WriteListener, AutoCloseable {
  public static final LogOptions FILES = options("logs", 0);
  public static final LogOptions INLINE = options("logs", 1 << 20);

  public final LogCommitter committer;
  final Set<String> suspended = ConcurrentHashMap.newKeySet();
  public volatile Runnable afterTableCheck = () -> {};
  Runnable onWait = () -> {};
  public volatile int waits;
  int lossesFound;
  public int replays;
  public int rollbacks;

  private final WriteSpec<Event> spec;
  private final TaskPlace place;
  private LogWriter<Event> writer;

  public Subtask(WriteSpec.Builder<Event> spec, LogStorage storage) {
    this(spec, storage, FILES, 8);
  }

  public Subtask(
      WriteSpec.Builder<Event> spec, LogStorage storage, LogOptions options, int maxOpen) {
    this(spec, storage, options, maxOpen, TaskPlace.alone());
  }

  Subtask(
      WriteSpec.Builder<Event> spec,
      LogStorage storage,
      LogOptions options,
      int maxOpen,
      TaskPlace place) {
    this.spec = spec.build();
    this.place = place;
    committer = new LogCommitter(this.spec, place, storage, options, maxOpen, this);
  }

  /** A subtask whose background work, which includes its claims, first runs the hook. */
  Subtask(WriteSpec.Builder<Event> spec, LogStorage storage, Runnable beforeBackgroundWork) {
    this.spec = spec.build();
    place = TaskPlace.alone();
    Server real = new RemoteServer(this.spec);
    InvocationHandler hooked =
        (proxy, method, args) -> {
          if (method.getName().equals("inBackground")) {
            return real.inBackground(
                () -> {
                  beforeBackgroundWork.run();
                  ((Runnable) args[0]).run();
                });
          }
          try {
            return method.invoke(real, args);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        };
    Server server =
        (Server)
            Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Server.class}, hooked);
    committer =
        new LogCommitter(
            this.spec, place, new ServerLink(this.spec, server, 8), storage, FILES, this);
  }

  public static LogOptions options(String directory, int maxInlineBytes) {
    return new LogOptions(directory, maxInlineBytes, LogOptions.DEFAULT_RETENTION, false);
  }

  /** The log as a checkpoint gives it back. */
  static PreparedLog stored(PreparedLog log) {
    try {
      return PreparedLog.fromBytes(PreparedLog.VERSION, log.toBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Made on first use, as restored logs are committed before the writer starts. */
  public LogWriter<Event> writer() {
    if (writer == null) {
      writer = LogWriter.openBeside(committer, spec, place, this);
    }
    return writer;
  }

  public void write(long fromId, long toId) {
    for (long id = fromId; id < toId; id++) {
      writer().write(Event.of(id));
    }
  }

  /** The new log, or its marker if no row has come since the last. */
  PreparedLog prepare() {
    List<PreparedLog> logs = writer().prepare();
    return stored(logs.get(logs.size() - 1));
  }

  public PreparedLog prepare(long fromId, long toId) {
    write(fromId, toId);
    return prepare();
  }

  public PreparedLog prepare(Event... events) {
    for (Event event : events) {
      writer().write(event);
    }
    return prepare();
  }

  public void commit(PreparedLog... logs) {
    for (PreparedLog log : logs) {
      committer.commit(log);
    }
  }

  Future<?> commitInBackground(PreparedLog... logs) {
    return CompletableFuture.runAsync(() -> commit(logs), task -> new Thread(task).start());
  }

  @Override
  public void onReplay() {
    replays++;
  }

  @Override
  public void onWaitingInDoubt(Duration remaining) {
    if (!remaining.isZero()) {
      waits++;
      onWait.run();
    }
  }

  @Override
  public void onLossFound() {
    lossesFound++;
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
