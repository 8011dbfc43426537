package io.qwp.suites.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.qwp.client.QwpClient;
import io.qwp.client.QwpSender;
import io.qwp.client.error.QwpException;
import io.qwp.client.ingress.ErrorEvent;
import io.qwp.client.internal.concurrent.Deadline;
import io.qwp.client.journal.Journals;
import io.qwp.client.types.UndeliveredRow;
import io.qwp.testkit.FaultProxy;
import io.qwp.testkit.QwpServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Sends many threads through one pool, with bad rows and outages. A lease that closed normally must
 * have its rows stored, or set aside and reported. A lease with no bad row must lose nothing and
 * hear of no rejection.
 */
final class PoolRun {
  private static final int THREADS = 16;

  private record Lease(long batch, int rows, int badRow, @Nullable QwpException failure) {}

  private final QwpServer server;
  private final @Nullable Path sfDir;
  private final long seed;
  private final String table;
  private final Queue<Lease> leases = new ConcurrentLinkedQueue<>();
  private final Queue<ErrorEvent> events = new ConcurrentLinkedQueue<>();

  /** With a directory, the pool's senders have journals there. */
  PoolRun(QwpServer server, @Nullable Path sfDir, long seed) {
    this.server = server;
    this.sfDir = sfDir;
    this.seed = seed;
    table = Batches.createTable(server);
  }

  Report run(int leasesPerThread) throws InterruptedException {
    List<UndeliveredRow> late;
    try (FaultProxy proxy = FaultProxy.to(server)) {
      QwpClient pool = QwpClient.builder(url(proxy)).onError(events::add).build();
      try (pool) {
        try (Weather ignored = new Weather(proxy, seed)) {
          List<Thread> threads = new ArrayList<>();
          for (int i = 0; i < THREADS; i++) {
            long first = (long) i * leasesPerThread;
            threads.add(new Thread(() -> borrow(pool, first, leasesPerThread)));
            threads.get(i).start();
          }
          for (Thread thread : threads) {
            thread.join();
          }
        }
      }
      late = pool.takeUndeliveredRows();
    }
    return judge(sfDir == null ? Batches.ids(late) : reportedOnDisk(sfDir), leasesPerThread);
  }

  private String url(FaultProxy proxy) {
    return proxy.url()
        + "lazy_connect=on;acquire_timeout_ms=60000;reconnect_max_backoff_millis=100;"
        + "error_inbox_capacity=100000;"
        + (sfDir == null ? "" : "sf_dir=" + sfDir + ";sf_durability=memory;");
  }

  private void borrow(QwpClient pool, long firstBatch, int count) {
    Random random = new Random(seed * 31 + firstBatch);
    for (long batch = firstBatch; batch < firstBatch + count; batch++) {
      int rows = 1 + random.nextInt(20);
      int badRow = Batches.chooseBadRow(random, rows, 25);
      QwpException failure = null;
      try (QwpSender sender = pool.borrowSender()) {
        Batches.write(sender, table, batch, rows, badRow);
      } catch (QwpException e) {
        failure = e;
      }
      leases.add(new Lease(batch, rows, badRow, failure));
      // Without a pause, all leases would finish within the first outage.
      LockSupport.parkNanos(MILLISECONDS.toNanos(random.nextInt(10)));
    }
  }

  /** The rows of the files that the error listener has been told of. */
  private Set<Batches.Id> reportedOnDisk(Path directory) {
    Set<Path> files = Set.copyOf(Journals.listRejected(directory));
    Deadline deadline = Deadline.afterMillis(10_000);
    while (!reportedFiles().containsAll(files) && !deadline.isExpired()) {
      LockSupport.parkNanos(MILLISECONDS.toNanos(10));
    }
    return Batches.ids(
        reportedFiles().stream().flatMap(file -> Journals.readRejected(file).stream()).toList());
  }

  private Set<Path> reportedFiles() {
    return events.stream()
        .flatMap(event -> event.quarantinePath().stream())
        .collect(Collectors.toSet());
  }

  private Report judge(Set<Batches.Id> reported, int leasesPerThread) {
    Set<Batches.Id> stored = Batches.stored(server, table);
    List<String> faults = new ArrayList<>();
    if (leases.size() != THREADS * leasesPerThread) {
      faults.add("a borrower's thread ended early");
    }
    long accepted = 0;
    Set<Batches.Id> setAside = new HashSet<>(reported);
    for (Lease lease : leases) {
      QwpException failure = lease.failure();
      accepted += failure == null ? lease.rows() : 0;
      Set<Batches.Id> handedBack =
          failure == null ? Set.of() : Batches.ids(failure.undeliveredRows());
      setAside.addAll(handedBack);
      boolean isGood = lease.badRow() == Batches.NO_BAD_ROW;
      if (isGood && failure != null) {
        faults.add("lease %d had no bad row, and failed: %s".formatted(lease.batch(), failure));
      }
      if (handedBack.stream().anyMatch(id -> id.batch() != lease.batch())) {
        faults.add("lease %d was handed the rows of another".formatted(lease.batch()));
      }
      for (int n = 0; n < lease.rows(); n++) {
        Batches.Id id = new Batches.Id(lease.batch(), n);
        boolean mayBeRefused = sfDir == null ? !isGood : n == lease.badRow();
        if (!stored.contains(id)
            && !(mayBeRefused && (reported.contains(id) || handedBack.contains(id)))) {
          faults.add(id + " is not stored, and " + (mayBeRefused ? "not reported" : "not bad"));
        }
      }
    }
    return new Report(
        "pool %s: %d threads, %d leases, %d with a bad row, %d told so at once, %d rows accepted, %d set aside"
            .formatted(
                sfDir == null ? "in memory" : "with journals",
                THREADS,
                leases.size(),
                leases.stream().filter(lease -> lease.badRow() != Batches.NO_BAD_ROW).count(),
                leases.stream().filter(lease -> lease.failure() != null).count(),
                accepted,
                setAside.size()),
        accepted,
        setAside.size(),
        faults);
  }
}
