package io.qwp.client.table.scan.internal.follow;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.codec.ResultBatch;
import io.qwp.client.error.QwpException;
import io.qwp.client.table.scan.TailSettings;
import io.qwp.client.table.scan.internal.cursor.Retries;
import io.qwp.client.table.scan.internal.cursor.RowHash;
import io.qwp.client.table.scan.internal.cursor.ScanCursor;
import io.qwp.client.table.scan.internal.cursor.ScanListener;
import io.qwp.client.table.scan.internal.cursor.ScanStep;
import io.qwp.client.table.scan.internal.digest.RowDigest;
import io.qwp.client.table.scan.internal.digest.RowList;
import io.qwp.client.table.scan.internal.digest.RowLog;
import io.qwp.client.table.scan.internal.position.Block;
import io.qwp.client.table.scan.internal.position.KeyBook;
import io.qwp.client.table.scan.internal.position.Ledger;
import io.qwp.client.table.scan.internal.position.Limits;
import io.qwp.client.table.scan.internal.position.Position;
import io.qwp.client.table.scan.internal.position.RowIdentity;
import io.qwp.client.table.scan.internal.position.TableWatch;
import io.qwp.client.table.scan.internal.position.TailPosition;
import io.qwp.client.table.scan.internal.position.TailPositionV1;
import io.qwp.client.table.scan.internal.query.CountedRange;
import io.qwp.client.table.scan.internal.query.RowCounter;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.scan.internal.query.TimeRange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Continues from a position in stored format 1. The first poll queries the table for the
 * information that this format lacks, and then a {@link Tail} takes over.
 */
public final class TailUpgrade implements ScanCursor {
  private final QwpQueryClient client;
  private final Scan scan;
  private final TailSettings settings;
  private final ScanListener listener;
  private final TailPositionV1 old;
  private final FollowedTable table;
  private final RowIdentity identity;
  private final Undeliverable undeliverable;
  private final Retries retries;
  private @Nullable Tail tail;

  public TailUpgrade(
      QwpQueryClient client,
      Scan scan,
      TailSettings settings,
      TailPositionV1 old,
      ScanListener listener) {
    this.client = client;
    this.scan = scan;
    this.settings = settings;
    this.listener = listener;
    this.old = old;
    this.table = new FollowedTable(client, scan);
    this.identity = RowIdentity.of(scan, settings);
    this.undeliverable = new Undeliverable(scan, settings, listener);
    this.retries = new Retries(scan.relation(), listener);
  }

  @Override
  public List<ScanStep> poll() {
    if (tail != null) {
      return tail.poll();
    }
    try {
      TailPosition start = upgrade();
      tail = new Tail(client, scan, settings, Limits.of(settings), start, listener);
      return List.of(new ScanStep(List.of(), start));
    } catch (QwpException e) {
      retries.onFailure(e);
      return List.of();
    }
  }

  private TailPosition upgrade() {
    long time = old.time();
    List<Block> blocks = new ArrayList<>();
    old.counts().forEach(entry -> blocks.add(passed(entry)));
    blocks.add(edge(TimeRange.closed(time, time)));
    blocks.add(Block.pending(TimeRange.ALL.startingAt(time + 1)));
    blocks.removeIf(block -> block.range().isEmpty());
    return TailPosition.of(watermark(), TableWatch.Marks.NONE, new Ledger(identity, blocks));
  }

  /**
   * Limits the watermark to the present, because format 1 also advanced to rows dated in the
   * future.
   */
  private long watermark() {
    RowCounter counter = new RowCounter(client, scan.relation());
    return Math.min(old.time(), counter.newestPresent(settings.clockSkew()).orElse(Long.MIN_VALUE));
  }

  /** Returns the block for the part of a counted range that the old reader had already passed. */
  private Block passed(CountedRange entry) {
    TimeRange passed = entry.range().intersect(TimeRange.ALL.endingAt(old.time()));
    long rows = table.count(passed);
    long late = table.count(entry.range()) - entry.rows();
    return late > 0 && undeliverable.amongUnread(entry.range(), late)
        ? Block.pending(passed)
        : Block.unread(passed, rows);
  }

  /**
   * Returns the block for the timestamp at which the old reader stopped. Some of its rows may be
   * done.
   */
  private Block edge(TimeRange range) {
    Block block = Block.pending(range).covering(identity.columns().size());
    long done = old.closed().rowsDone() + old.edge().size();
    if (done == 0) {
      return block;
    }
    EdgeRows rows = new EdgeRows();
    table.read(Selection.of(range), rows::accept);
    RowDigest all = rows.all.digest();
    if (rows.isAccountedFor()) {
      return block.holding(rows.done.digest());
    }
    // Format 1 hashed rows by column position, so an added column changes every hash.
    boolean noneIsNew = all.size() <= done;
    return settings.isUpsert()
            || (!noneIsNew && undeliverable.amongUnread(range, all.size() - done))
        ? block
        : block.holding(all);
  }

  /**
   * Identifies the rows that format 1 had delivered: a leading run by its checksum, and later rows
   * by their hashes.
   */
  private final class EdgeRows {
    private final Fingerprinter fingerprinter =
        new Fingerprinter(scan, identity, identity.columns().size(), new KeyBook(null));
    private final RowLog all = new RowLog(RowList.EMPTY, 0, Limits.of(settings).listRows());
    private final RowLog done = new RowLog(RowList.EMPTY, 0, Limits.of(settings).listRows());
    private final Map<Long, Integer> copies = new HashMap<>();
    private long runLeft = old.closed().rowsDone();
    private long checksumLeft = old.closed().checksum();

    EdgeRows() {
      old.edge().forEach(hash -> copies.merge(hash, 1, Integer::sum));
    }

    void accept(ResultBatch batch) {
      fingerprinter.read(batch);
      long[] times = fingerprinter.times();
      long[] prints = fingerprinter.prints();
      all.add(times, prints, 0, batch.rowCount());
      for (int row = 0; row < batch.rowCount(); row++) {
        long hash = RowHash.of(batch, row);
        if (runLeft > 0) {
          runLeft--;
          checksumLeft -= hash;
        } else if (copies.containsKey(hash)) {
          copies.computeIfPresent(hash, (key, count) -> count == 1 ? null : count - 1);
        } else {
          continue;
        }
        done.add(times, prints, row, row + 1);
      }
      batch.release();
    }

    boolean isAccountedFor() {
      return runLeft == 0 && checksumLeft == 0 && copies.isEmpty();
    }
  }

  @Override
  public Position position() {
    return tail == null ? old : tail.position();
  }

  @Override
  public boolean isFinished() {
    return false;
  }

  @Override
  public Duration delay() {
    return tail == null ? Duration.ZERO : tail.delay();
  }

  @Override
  public void close() {
    if (tail != null) {
      tail.close();
    }
  }
}
