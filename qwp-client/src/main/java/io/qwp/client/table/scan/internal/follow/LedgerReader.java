package io.qwp.client.table.scan.internal.follow;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.table.scan.TailSettings;
import io.qwp.client.table.scan.internal.cursor.RowRun;
import io.qwp.client.table.scan.internal.cursor.ScanListener;
import io.qwp.client.table.scan.internal.cursor.ScanStep;
import io.qwp.client.table.scan.internal.digest.RowDigest;
import io.qwp.client.table.scan.internal.position.Block;
import io.qwp.client.table.scan.internal.position.BlockLayout;
import io.qwp.client.table.scan.internal.position.KeyBook;
import io.qwp.client.table.scan.internal.position.Ledger;
import io.qwp.client.table.scan.internal.position.Limits;
import io.qwp.client.table.scan.internal.position.Partitions;
import io.qwp.client.table.scan.internal.position.TableWatch;
import io.qwp.client.table.scan.internal.position.TailPosition;
import io.qwp.client.table.scan.internal.query.Scan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Brings a ledger up to date one block at a time, and turns the new rows into steps. */
final class LedgerReader implements AutoCloseable {
  private final FollowedTable table;
  private final TableWatch watch;
  private final BlockLayout layout;
  private final Reconciler reconciler;
  private final KeyBook book;
  private Ledger ledger;
  private List<RowRun> deletes = List.of();
  private BlockLayout.Recent recent = BlockLayout.Recent.NONE;
  private long watermark;
  private boolean needsCompacting;
  private @Nullable Delivery delivery;

  /** The position after the last step of the running delivery, if there is one. */
  private @Nullable TailPosition partway;

  LedgerReader(
      QwpQueryClient client,
      Scan scan,
      TailSettings settings,
      Limits limits,
      TailPosition start,
      ScanListener listener) {
    this.table = new FollowedTable(client, scan);
    this.watch = new TableWatch(client, scan.relation(), start.marks());
    this.layout = new BlockLayout(Partitions.of(scan), limits);
    this.ledger = start.ledger().fittedTo(scan, settings);
    this.watermark = start.time();
    this.book = new KeyBook(keysAt(start, settings));
    this.reconciler =
        new Reconciler(
            table,
            ledger.identity(),
            layout,
            new Undeliverable(scan, settings, listener),
            watch,
            book,
            settings);
  }

  /**
   * Returns the initial keys for the key book. Returns null if deletes cannot be emitted, because
   * the consumer does not accept them, the scan lacks a key column, or the book overflowed earlier.
   */
  private @Nullable List<KeyBook.Entry> keysAt(TailPosition start, TailSettings settings) {
    String time = table.scan().followedTime().name();
    long keyColumns = settings.key().stream().filter(name -> !name.equals(time)).count();
    if (!settings.isUpsert()
        || !settings.deletes()
        || keyColumns != ledger.identity().key().size()) {
      return null;
    }
    return ledger.blocks().stream().anyMatch(Block::hasRows) ? start.keys() : List.of();
  }

  FollowedTable table() {
    return table;
  }

  TableWatch watch() {
    return watch;
  }

  Ledger ledger() {
    return ledger;
  }

  /** Marks every block that holds rows as needing an audit. */
  void suspectAll() {
    ledger =
        ledger.map(
            block ->
                !block.isUnread() && block.weight() > 0 ? block.in(Block.State.SUSPECT) : block);
  }

  /** Records that the row count of a block's range has changed. */
  void recount(Block block, long count) {
    ledger = ledger.with(List.of(reconciler.recount(block, count)));
  }

  /** Sets which rows count as recent, and so keep their individual fingerprints. */
  void keep(BlockLayout.Recent rows) {
    recent = rows;
  }

  /**
   * Compares one block with the table, which may start a delivery. See {@link
   * Reconciler#reconcile}.
   */
  Reconciler.Outcome reconcile(Block block, long count, boolean everyRow) {
    Reconciler.Outcome outcome = reconciler.reconcile(block, count, everyRow);
    ledger = ledger.with(outcome.blocks());
    delivery = outcome.delivery();
    deletes = outcome.deletes();
    needsCompacting = true;
    // While catching up, compact the previous window only after the next one's query has started,
    // so that the server sends rows in the meantime.
    if (delivery != null || outcome.backlogFrom() == Long.MAX_VALUE) {
      compact();
    }
    return outcome;
  }

  /**
   * Sketches and merges the blocks that have changed. Call this before the reader pauses or ends.
   */
  void compact() {
    if (needsCompacting) {
      needsCompacting = false;
      ledger = layout.compact(ledger, recent);
    }
  }

  /**
   * Returns a step that deletes the keys which the last comparison found missing, if there were
   * any.
   */
  List<ScanStep> takeDeletes() {
    List<RowRun> runs = deletes;
    deletes = List.of();
    return runs.isEmpty() ? List.of() : List.of(new ScanStep(runs, position(), true));
  }

  boolean isDelivering() {
    return delivery != null;
  }

  /**
   * Returns the steps for the new rows in the running delivery's next batch.
   *
   * @param watermarkLimit the furthest that the delivered rows may move the watermark
   */
  List<ScanStep> deliver(long watermarkLimit) {
    Delivery running = delivery;
    if (running == null) {
      return List.of();
    }
    List<Delivery.Portion> portions = running.next();
    if (portions == null) {
      running.close();
      if (running.isComplete()) {
        ledger = ledger.with(reconciler.settle(running.result()));
        delivery = null;
        partway = null;
      }
      close();
      needsCompacting = true;
      return List.of();
    }
    List<ScanStep> steps = new ArrayList<>(portions.size());
    Ledger before = ledger;
    Block block = running.block();
    BlockLayout.Recent listed = recent;
    for (Delivery.Portion portion : portions) {
      advanceWatermark(Math.min(watermarkLimit, portion.time()));
      // The position outlives the portion, so the lambda must not capture the portion and its
      // batch.
      Supplier<RowDigest> done = portion.done();
      long reached = portion.time();
      partway =
          new TailPosition(
              watermark,
              before.range(),
              watch.marks(),
              book.entries(),
              () -> before.with(layout.cutUnfinished(block.holding(done.get()), reached, listed)));
      steps.add(new ScanStep(portion.runs(), partway));
    }
    return steps;
  }

  void advanceWatermark(long time) {
    watermark = Math.max(watermark, time);
  }

  TailPosition position() {
    return partway != null
        ? partway
        : TailPosition.of(watermark, watch.marks(), ledger).withKeys(book.entries());
  }

  /** Aborts the running delivery. Its block keeps the rows delivered so far and stays uncounted. */
  @Override
  public void close() {
    Delivery running = delivery;
    if (running != null) {
      delivery = null;
      partway = null;
      ledger = ledger.with(layout.cutUnfinished(running.result(), Long.MIN_VALUE, recent));
      running.close();
    }
  }
}
