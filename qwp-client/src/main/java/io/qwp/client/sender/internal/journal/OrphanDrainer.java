package io.qwp.client.sender.internal.journal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.JournalException;
import io.qwp.client.internal.concurrent.Daemons;
import io.qwp.client.journal.Journals;
import io.qwp.client.journal.OrphanEvent;
import io.qwp.client.journal.internal.Disk;
import io.qwp.client.journal.internal.JournalSettings;
import io.qwp.client.journal.internal.Slot;
import io.qwp.client.transport.Connector;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Finds the slots under {@code sf_dir} that no sender owns, and delivers them on daemon threads.
 * Thread-safe.
 */
public final class OrphanDrainer implements AutoCloseable {
  private final Disk disk;
  private final QwpConfig config;
  private final Connector connector;
  private final Reporter reporter;
  private final Predicate<String> eligible;
  private final ScheduledExecutorService scanner =
      Executors.newSingleThreadScheduledExecutor(daemons("qwp-orphan-scanner"));
  private final ThreadPoolExecutor workers;

  /** By slot name: drains that are queued, running, or have a marker left to write. */
  private final Map<String, SlotDrain> drains = new HashMap<>();

  private final Set<SlotDrain> busy = new HashSet<>();
  private final Set<String> claimed = new HashSet<>();
  private boolean closed;

  private OrphanDrainer(
      Disk disk,
      QwpConfig config,
      Connector connector,
      JournalListener listener,
      Predicate<String> eligible) {
    this.disk = disk;
    this.config = config;
    this.connector = connector;
    this.reporter = new Reporter(listener);
    int drainers = config.get(Keys.MAX_BACKGROUND_DRAINERS);
    this.eligible = drainers == 0 ? name -> false : eligible;
    int threads = Math.max(1, drainers);
    this.workers =
        new ThreadPoolExecutor(
            threads, threads, 10, SECONDS, new LinkedBlockingQueue<>(), daemons("qwp-drainer"));
    workers.allowCoreThreadTimeOut(true);
  }

  /**
   * Starts draining every slot but {@code sender_id}'s own, as {@code drain_orphans=on} asks.
   *
   * @param connector the sender's, whose knowledge of the endpoints' health the drainers share
   */
  public static OrphanDrainer forSender(
      QwpConfig config, Connector connector, JournalListener listener) {
    String own = config.get(Keys.SENDER_ID);
    return start(new Disk(), config, connector, listener, name -> !name.equals(own));
  }

  /**
   * Starts draining the slots {@code <sender_id>-<i>} that are not {@linkplain #claim claimed} and,
   * with {@code drain_orphans=on}, all others.
   */
  public static OrphanDrainer forPool(
      QwpConfig config, Connector connector, JournalListener listener) {
    Predicate<String> pooled =
        Pattern.compile(Pattern.quote(config.get(Keys.SENDER_ID)) + "-(0|[1-9][0-9]*)")
            .asMatchPredicate();
    boolean all = config.get(Keys.DRAIN_ORPHANS);
    return start(new Disk(), config, connector, listener, name -> all || pooled.test(name));
  }

  static OrphanDrainer start(
      Disk disk,
      QwpConfig config,
      Connector connector,
      JournalListener listener,
      Predicate<String> eligible) {
    OrphanDrainer drainer = new OrphanDrainer(disk, config, connector, listener, eligible);
    drainer.scheduleScans();
    return drainer;
  }

  /** Takes a slot for a sender: when this returns, no drainer of this instance holds its lock. */
  public void claim(String slotName) {
    SlotDrain drain;
    synchronized (this) {
      claimed.add(slotName);
      drain = drains.remove(slotName);
    }
    if (drain != null) {
      drain.stop();
      drain.awaitStopped();
    }
  }

  /** Gives a claimed slot back once its sender is closed, and drains whatever that left. */
  public synchronized void release(String slotName) {
    claimed.remove(slotName);
    if (!closed) {
      scanner.execute(this::scan);
    }
  }

  /** Stops draining and unlocks every slot. What was not delivered stays for the next drainer. */
  @Override
  public void close() {
    List<SlotDrain> unfinished;
    synchronized (this) {
      closed = true;
      unfinished = List.copyOf(drains.values());
    }
    scanner.shutdownNow();
    workers.getQueue().clear();
    workers.shutdown();
    unfinished.forEach(SlotDrain::stop);
    unfinished.forEach(SlotDrain::awaitStopped);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A scan reports its own failure.
  private void scheduleScans() {
    long interval = config.get(Keys.ORPHAN_SCAN_INTERVAL_MILLIS);
    if (interval > 0) {
      scanner.scheduleWithFixedDelay(this::scan, 0, interval, MILLISECONDS);
    } else {
      scanner.execute(this::scan);
    }
  }

  private void scan() {
    Path root = JournalSettings.root(config);
    try {
      Journals.listSlots(root, (slot, e) -> reporter.orphan(OrphanEvent.Kind.SCAN_FAILED, slot, e))
          .forEach(directory -> submit(new Slot(disk, directory)));
    } catch (JournalException e) {
      reporter.orphan(OrphanEvent.Kind.SCAN_FAILED, root, e);
    }
  }

  private synchronized void submit(Slot slot) {
    if (closed || claimed.contains(slot.name()) || !eligible.test(slot.name())) {
      return;
    }
    SlotDrain drain =
        drains.computeIfAbsent(
            slot.name(), name -> new SlotDrain(slot, config, connector.background(), reporter));
    if (busy.add(drain)) {
      workers.execute(() -> run(slot, drain));
    }
  }

  private void run(Slot slot, SlotDrain drain) {
    boolean settled = true;
    try {
      settled = drain.attempt();
    } finally {
      synchronized (this) {
        busy.remove(drain);
        if (settled) {
          drains.remove(slot.name(), drain);
        }
      }
    }
  }

  private static ThreadFactory daemons(String name) {
    return task -> Daemons.newThread(name, task);
  }
}
