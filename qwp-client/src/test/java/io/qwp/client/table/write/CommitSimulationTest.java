package io.qwp.client.table.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.client.table.write.internal.ServerLink;
import io.qwp.client.table.write.internal.SimulatedServer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Drives real writers and committers through seeded orders of events, playing Flink's part: a
 * source that rewinds to the last completed checkpoint, and committer state that is restored from
 * it.
 */
class CommitSimulationTest {
  private static final int SEEDS = 1500;
  private static final int STEPS = 40;
  private static final int KEYS = 7;

  @ParameterizedTest(name = "upserts: {0}")
  @ValueSource(booleans = {false, true})
  void noRowShowsBeforeItsCheckpointAndEveryRowShowsOnceAfterIt(boolean upserts)
      throws IOException {
    for (int seed = 0; seed < SEEDS; seed++) {
      try {
        new Job(seed, upserts).run();
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("with seed " + seed, e);
      }
    }
  }

  private static final class Crash extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  /** The logs that a subtask's committer holds, by checkpoint. */
  private record Task(
      LogCommitter committer,
      LogWriter<Event> writer,
      NavigableMap<Long, List<PreparedLog>> logs) {}

  private record Checkpoint(long position, List<Map<Long, List<PreparedLog>>> state) {}

  private static final class Job {
    private final Random random;
    private final boolean upserts;
    private final WriteSpec<Event> spec = Event.spec("ws::addr=127.0.0.1:1;", "t").build();
    private final MemoryStorage storage = new MemoryStorage();
    private final SimulatedServer server;
    private final LogOptions options;
    private final List<Task> tasks = new ArrayList<>();
    private final NavigableMap<Long, Checkpoint> pending = new TreeMap<>();
    private Checkpoint completed = new Checkpoint(0, List.of());
    private long completedId;
    private long lastId;
    private long position;
    private boolean faults = true;
    private boolean lostLastCommit;

    Job(long seed, boolean upserts) {
      this.upserts = upserts;
      random = new Random(seed * 0x9E3779B97F4A7C15L);
      server = new SimulatedServer(List.of(upserts ? "k" : "_qwp_id"), this::nextFate);
      int[] inlineLimits = {0, 400, 1 << 20};
      options =
          random.nextInt(4) == 0
              ? new LogOptions(null, 1 << 20, false)
              : new LogOptions("logs", inlineLimits[random.nextInt(3)], false);
    }

    void run() throws IOException {
      restartServer();
      restore();
      for (int step = 0; step < STEPS; step++) {
        try {
          step();
        } catch (Crash crash) {
          restore();
        }
        checkNothingShowsEarly();
      }
      faults = false;
      restore();
      write(5);
      checkpoint();
      complete(lastId, true);
      checkExact();
      tasks.forEach(task -> task.writer.close());
      assertThat(server.openConnections()).isZero();
    }

    private void step() throws IOException {
      int dice = random.nextInt(100);
      if (dice < 35) {
        write(1 + random.nextInt(25));
      } else if (dice < 60) {
        checkpoint();
      } else if (dice < 80 && !pending.isEmpty()) {
        boolean noticed = random.nextInt(4) > 0;
        complete(anyPending(), noticed);
        if (noticed) {
          checkExact();
        }
      } else if (dice < 90 && !pending.isEmpty()) {
        abort(anyPending());
      } else if (dice >= 95) {
        throw new Crash();
      } else if (dice >= 90) {
        restartServer();
      }
    }

    private void write(int rows) {
      for (int i = 0; i < rows; i++, position++) {
        long route = upserts ? position % KEYS : random.nextInt(tasks.size());
        tasks.get((int) (route % tasks.size())).writer.write(Event.of(position));
      }
    }

    private void checkpoint() throws IOException {
      lastId++;
      List<Map<Long, List<PreparedLog>>> state = new ArrayList<>();
      for (Task task : tasks) {
        for (PreparedLog log : task.writer.prepare().stream().toList()) {
          task.logs.put(lastId, List.of(PreparedLog.fromBytes(PreparedLog.VERSION, log.toBytes())));
        }
        state.add(new TreeMap<>(task.logs));
      }
      pending.put(lastId, new Checkpoint(position, state));
    }

    private long anyPending() {
      return new ArrayList<>(pending.keySet()).get(random.nextInt(pending.size()));
    }

    /** A completed checkpoint subsumes those before it. Its notice may reach only some subtasks. */
    private void complete(long id, boolean allNotice) throws IOException {
      completed = pending.get(id);
      completedId = id;
      pending.headMap(id, true).clear();
      for (Task task : tasks) {
        if (allNotice || random.nextBoolean()) {
          commitUpTo(task.committer, task.logs, id);
        }
      }
    }

    private void abort(long id) {
      pending.remove(id);
      for (Task task : tasks) {
        if (random.nextInt(4) > 0) {
          task.logs.getOrDefault(id, List.of()).forEach(task.committer::rollBack);
        }
      }
    }

    private void commitUpTo(
        LogCommitter committer, NavigableMap<Long, List<PreparedLog>> logs, long id)
        throws IOException {
      storage.beforeChange = () -> crashOneTimeIn(25);
      try {
        while (!logs.isEmpty() && logs.firstKey() <= id) {
          for (PreparedLog log : logs.pollFirstEntry().getValue()) {
            committer.commit(log);
            crashOneTimeIn(30);
          }
        }
      } finally {
        storage.beforeChange = () -> {};
      }
    }

    /** Starts again at a new parallelism, as often as the start itself crashes. */
    private void restore() throws IOException {
      // With receipts, a task that the failover left running does no harm by committing late.
      Task zombie =
          options.directory() != null && !tasks.isEmpty() && random.nextBoolean()
              ? tasks.remove(0)
              : null;
      while (true) {
        tasks.forEach(task -> task.writer.close());
        tasks.clear();
        pending.clear();
        position = completed.position;
        try {
          start(1 + random.nextInt(4));
          break;
        } catch (Crash crash) {
          checkNothingShowsEarly();
        }
      }
      if (zombie != null) {
        for (List<PreparedLog> logs : zombie.logs.headMap(completedId, true).values()) {
          zombie.committer.commit(logs.get(0));
          checkExact();
        }
        zombie.writer.close();
      }
      checkExact();
    }

    private void start(int parallelism) throws IOException {
      for (int index = 0; index < parallelism; index++) {
        ServerLink link = new ServerLink(spec, server, random.nextInt(4));
        LogCommitter committer = new LogCommitter(spec, link, storage, options, WriteListener.NONE);
        NavigableMap<Long, List<PreparedLog>> logs = new TreeMap<>();
        for (int old = index; old < completed.state.size(); old += parallelism) {
          completed
              .state
              .get(old)
              .forEach((id, list) -> logs.computeIfAbsent(id, k -> new ArrayList<>()).addAll(list));
        }
        commitUpTo(committer, logs, completedId);
        tasks.add(
            new Task(committer, LogWriter.openBeside(committer, spec, WriteListener.NONE), logs));
      }
    }

    private void restartServer() {
      server.restart(300 + random.nextInt(600), 4 + random.nextInt(30), random.nextBoolean());
    }

    /** Never twice in a row, which would only add a pause before the next attempt. */
    private SimulatedServer.Fate nextFate() {
      lostLastCommit = faults && !lostLastCommit && random.nextInt(8) == 0;
      if (!lostLastCommit) {
        return SimulatedServer.Fate.ACKNOWLEDGED;
      }
      return random.nextBoolean()
          ? SimulatedServer.Fate.REPLY_LOST
          : SimulatedServer.Fate.LOST_ON_THE_WAY;
    }

    private void crashOneTimeIn(int times) {
      if (faults && random.nextInt(times) == 0) {
        throw new Crash();
      }
    }

    private List<Long> storedIds() {
      return server.rows().stream().map(row -> (Long) row.get("id")).sorted().toList();
    }

    private void checkNothingShowsEarly() {
      List<Long> ids = storedIds();
      assertThat(ids.isEmpty() || ids.get(ids.size() - 1) < completed.position)
          .as("only checkpointed rows show")
          .isTrue();
    }

    /** Each key's last event is among the last {@code KEYS} events. */
    private void checkExact() {
      long first = upserts ? Math.max(0, completed.position - KEYS) : 0;
      assertThat(storedIds())
          .isEqualTo(LongStream.range(first, completed.position).boxed().toList());
      assertThat(server.rows())
          .allMatch(row -> row.get("k").equals(Event.of((Long) row.get("id")).key()));
    }
  }
}
