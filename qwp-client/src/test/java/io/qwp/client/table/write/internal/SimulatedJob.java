package io.qwp.client.table.write.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.client.table.write.internal.SimulatedServer.Fate;
import io.qwp.client.table.write.internal.commit.TaskPlace;
import io.qwp.client.table.write.internal.link.ServerLink;
import io.qwp.client.table.write.internal.log.PreparedLog;
import io.qwp.client.table.write.internal.spec.LogOptions;
import io.qwp.client.table.write.internal.spec.WriteListener;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.io.FileNotFoundException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/**
 * Drives real writers and committers through one seeded order of events, playing Flink's part: a
 * source that rewinds to the last completed checkpoint, and state that is restored from it.
 *
 * <p>Every run has aborted checkpoints, failovers, rescaling, server restarts and another writer.
 */
final class SimulatedJob {
  enum Hazard {
    /** A process dies between any two requests. */
    KILLS,
    /** A commit frame or a write to the ledger is lost, or its reply is. */
    LOST_MESSAGES,
    /** A commit frame arrives after its sender has given up or been replaced. */
    LATE_COMMITS,
    /** A process stops between any two requests, is replaced, and goes on at any later time. */
    ZOMBIES,
    /** Another job starts from the same state. */
    TWIN_JOBS,
    /** A restart loses the last seconds of the table, of the ledger, or of both. */
    FORGETFUL_SERVER
  }

  /** What the committers of many runs reported. */
  static final class Totals implements WriteListener {
    int waits;
    int lossesFound;

    @Override
    public void onWaitingInDoubt(Duration remaining) {
      waits += remaining.isZero() ? 0 : 1;
    }

    @Override
    public void onLossFound() {
      lossesFound++;
    }
  }

  private static final String JOB = "job";
  private static final int STEPS = 40;
  private static final int KEYS = 7;

  private static final class Failover extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  private record SubtaskState(Map<Long, List<PreparedLog>> logs, List<PreparedLog> writer) {}

  private record Checkpoint(long id, long position, List<SubtaskState> subtasks) {}

  private final Random random;
  private final boolean upserts;
  private final Set<Hazard> hazards;
  private final Totals totals;
  private final WriteSpec<Event> spec;
  private final MemoryStorage storage = new MemoryStorage();
  private final SimulatedServer server;
  private final LogOptions options;
  private final boolean forgetful;
  private final List<Task> tasks = new ArrayList<>();
  private final List<Task> zombies = new ArrayList<>();
  private final NavigableMap<Long, Checkpoint> pending = new TreeMap<>();
  private Checkpoint completed = new Checkpoint(0, 0, List.of());
  private long lastId;
  private long position;
  private int losses;
  private boolean faults = true;

  SimulatedJob(
      long seed,
      boolean upserts,
      Set<Hazard> hazards,
      Consumer<SimulatedDatabase> flaw,
      Totals totals) {
    this.upserts = upserts;
    this.hazards = hazards;
    this.totals = totals;
    random = new Random(seed * 0x9E3779B97F4A7C15L);
    List<String> keys = upserts ? List.of("k", "ts") : List.of();
    spec = Event.spec("ws::addr=127.0.0.1:1;", "t").primaryKey(keys).build();
    server = new SimulatedServer(keys);
    flaw.accept(server.database);
    int[] inlineLimits = {0, 400, 1 << 20};
    options =
        random.nextInt(4) == 0
            ? Subtask.options(null, 1 << 20)
            : Subtask.options("logs", inlineLimits[random.nextInt(3)]);
    // Without a directory, a loss that meets a failover stops the job.
    forgetful =
        hazards.contains(Hazard.FORGETFUL_SERVER)
            && options.directory() != null
            && random.nextBoolean();
  }

  void run() {
    try {
      restartServer();
      restore();
      for (int step = 0; step < STEPS; step++) {
        try {
          step();
        } catch (Failover failover) {
          restore();
        }
        checkNothingIsEarlyOrDoubled();
      }
    } finally {
      faults = false;
      while (!zombies.isEmpty()) {
        wakeAZombie();
      }
    }
    for (int round = 0; round < 2; round++) {
      restore();
      write(20);
      checkpoint();
      complete(lastId, true);
      server.database.advance(Duration.ofHours(1));
      checkpoint();
      complete(lastId, true);
    }
    checkExact();
    assertThat(storage.files).as("files that nothing needs").isEmpty();
    tasks.forEach(Task::close);
    assertThat(server.openConnections()).isZero();
  }

  private void step() {
    server.database.advance(Duration.ofMillis(random.nextInt(oneIn(10) ? 100_000 : 3000)));
    int dice = random.nextInt(100);
    if (dice < 30) {
      write(1 + random.nextInt(25));
    } else if (dice < 55) {
      checkpoint();
    } else if (dice < 78 && !pending.isEmpty()) {
      complete(anyPending(), random.nextInt(4) > 0);
    } else if (dice < 84 && !pending.isEmpty()) {
      abort(anyPending());
    } else if (dice >= 95) {
      throw new Failover();
    } else if (dice >= 90) {
      restartServer();
    } else if (dice >= 87) {
      server.database.append(List.of(Map.of("k", "another writer's")));
    } else if (hazards.contains(Hazard.TWIN_JOBS)) {
      startTwin();
    }
  }

  private void write(int rows) {
    for (int i = 0; i < rows; i++, position++) {
      long route = upserts ? position % KEYS : random.nextInt(tasks.size());
      tasks.get((int) (route % tasks.size())).writer.write(Event.of(position));
    }
  }

  private void checkpoint() {
    lastId++;
    List<SubtaskState> state = new ArrayList<>();
    for (Task task : tasks) {
      task.logs.put(lastId, task.writer.prepare().stream().map(Subtask::stored).toList());
      state.add(new SubtaskState(new TreeMap<>(task.logs), task.writer.state()));
    }
    pending.put(lastId, new Checkpoint(lastId, position, state));
  }

  private long anyPending() {
    return new ArrayList<>(pending.keySet()).get(random.nextInt(pending.size()));
  }

  /** A completed checkpoint subsumes those before it. Its notice may reach only some subtasks. */
  private void complete(long id, boolean allNotice) {
    completed = pending.get(id);
    pending.headMap(id, true).clear();
    int lossesBefore = losses;
    for (Task task : List.copyOf(tasks)) {
      if (allNotice || random.nextBoolean()) {
        task.commitUpTo(id);
      }
    }
    if (allNotice && losses == lossesBefore) {
      checkExact();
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

  /** Starts again, as often as the start itself fails. */
  private void restore() {
    while (true) {
      tasks.forEach(Task::close);
      tasks.clear();
      pending.clear();
      position = completed.position;
      int lossesBefore = losses;
      try {
        // After rescaling, two subtasks would send one key's lost values again in any order.
        start(upserts && forgetful ? 2 : 1 + random.nextInt(4));
        if (losses == lossesBefore) {
          checkExact();
        }
        return;
      } catch (Failover failover) {
        checkNothingIsEarlyOrDoubled();
      }
    }
  }

  private void start(int parallelism) {
    for (int index = 0; index < parallelism; index++) {
      TaskPlace place = new TaskPlace(JOB, "sink", index, parallelism, completed.id);
      Task task = new Task(place);
      tasks.add(task);
      List<PreparedLog> writerState = new ArrayList<>();
      for (int old = index; old < completed.subtasks.size(); old += parallelism) {
        task.take(completed.subtasks.get(old));
        writerState.addAll(completed.subtasks.get(old).writer);
      }
      task.commitUpTo(completed.id);
      task.writer = LogWriter.openBeside(task.committer, spec, place, WriteListener.NONE);
      task.writer.inherit(writerState);
    }
  }

  private void startTwin() {
    Task twin = new Task(TaskPlace.alone());
    completed.subtasks.forEach(twin::take);
    twin.prepareCommits(completed.id);
    twin.isZombie = true;
    zombies.add(twin);
  }

  private void wakeAZombie() {
    Task zombie = zombies.remove(random.nextInt(zombies.size()));
    boolean ended = true;
    try {
      ended = zombie.commits.resume();
    } catch (Failover killed) {
      // Nothing restarts a zombie.
    } catch (UncheckedIOException e) {
      assertThat(e)
          .as("a zombie may find its log deleted")
          .hasRootCauseInstanceOf(FileNotFoundException.class);
    }
    if (ended) {
      zombie.close();
    } else {
      zombies.add(zombie);
    }
  }

  private void restartServer() {
    boolean loses = forgetful && random.nextBoolean();
    losses += loses ? 1 : 0;
    Duration ofTable = Duration.ofMillis(loses ? random.nextInt(30_000) : 0);
    Duration ofLedger =
        !loses || random.nextBoolean() ? ofTable : Duration.ofMillis(random.nextInt(30_000));
    // A lower cap commits a transaction in parts, and two committers could mix up their order.
    long rowCap = upserts && hazards.contains(Hazard.TWIN_JOBS) ? 10 : 4 + random.nextInt(30);
    server.restart(300 + random.nextInt(600), rowCap, random.nextBoolean(), ofTable, ofLedger);
  }

  private boolean oneIn(int times) {
    return faults && random.nextInt(times) == 0;
  }

  private boolean strikes(Hazard hazard, int oneIn) {
    return hazards.contains(hazard) && oneIn(oneIn);
  }

  private List<Long> storedIds() {
    Map<Object, Long> byKey = new HashMap<>();
    server
        .database
        .rows()
        .filter(row -> row.containsKey("id"))
        .forEach(row -> byKey.put(upserts ? row.get("k") : byKey.size(), (Long) row.get("id")));
    return byKey.values().stream().sorted().toList();
  }

  private void checkNothingIsEarlyOrDoubled() {
    List<Long> ids = storedIds();
    assertThat(ids.stream().distinct().count()).as("no row is stored twice").isEqualTo(ids.size());
    assertThat(ids.isEmpty() || ids.get(ids.size() - 1) < completed.position)
        .as("only checkpointed rows show")
        .isTrue();
  }

  /** Each key's last event is among the last {@code KEYS} events. */
  private void checkExact() {
    checkNothingIsEarlyOrDoubled();
    long first = upserts ? Math.max(0, completed.position - KEYS) : 0;
    assertThat(storedIds()).isEqualTo(LongStream.range(first, completed.position).boxed().toList());
  }

  /** One attempt of a subtask, with the faults that befall it while it commits. */
  private final class Task implements SimulatedServer.Faults {
    final NavigableMap<Long, List<PreparedLog>> logs = new TreeMap<>();
    final LogCommitter committer;
    LogWriter<Event> writer;
    Coroutine commits;
    boolean isCommitting;
    boolean isZombie;

    Task(TaskPlace place) {
      ServerLink link = new ServerLink(spec, server.connect(this), random.nextInt(4));
      committer = new LogCommitter(spec, place, link, storage, options, totals);
    }

    void take(SubtaskState state) {
      state.logs.forEach(
          (id, list) -> logs.computeIfAbsent(id, k -> new ArrayList<>()).addAll(list));
    }

    void prepareCommits(long id) {
      commits =
          new Coroutine(
              () -> {
                isCommitting = true;
                while (!logs.isEmpty() && logs.firstKey() <= id) {
                  for (PreparedLog log : logs.pollFirstEntry().getValue()) {
                    committer.commit(log);
                    if (oneIn(60)) {
                      throw new Failover();
                    }
                  }
                }
                isCommitting = false;
              });
    }

    void commitUpTo(long id) {
      prepareCommits(id);
      if (!commits.resume()) {
        isZombie = true;
        tasks.remove(this);
        zombies.add(this);
        throw new Failover();
      }
    }

    void close() {
      if (writer != null) {
        writer.close();
      }
      committer.close();
    }

    @Override
    public void beforeRequest(boolean isCommitFrame) {
      if (!isCommitting) {
        return;
      }
      if (strikes(Hazard.KILLS, 200)) {
        throw new Failover();
      }
      if (oneIn(300)) {
        restartServer();
      }
      if (isCommitFrame && !hazards.contains(Hazard.LATE_COMMITS)) {
        return;
      }
      if (isZombie ? oneIn(4) : strikes(Hazard.ZOMBIES, isCommitFrame ? 30 : 200)) {
        commits.pause();
      } else if (!isZombie && !zombies.isEmpty() && oneIn(5)) {
        wakeAZombie();
      }
    }

    @Override
    public Fate fate(boolean isCommitFrame) {
      if (!strikes(Hazard.LOST_MESSAGES, 15)) {
        return Fate.ACKNOWLEDGED;
      }
      if (random.nextBoolean() && (!isCommitFrame || hazards.contains(Hazard.LATE_COMMITS))) {
        return Fate.DELAYED;
      }
      return random.nextBoolean() ? Fate.REPLY_LOST : Fate.LOST_ON_THE_WAY;
    }

    @Override
    public Duration delay() {
      return Duration.ofMillis(random.nextLong(3 * SimulatedDatabase.IDLE_TIMEOUT.toMillis() / 2));
    }
  }
}
