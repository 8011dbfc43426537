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

/** Brings a ledger up to date a block at a time, and turns the new rows into steps. */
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
  private @Nullable Delivery delivery;

  /** The position after the last step of a delivery that is under way. */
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

  /** Null if no delete can be made: nobody takes one, or not all keys are read or were kept. */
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

  /** Marks every block that holds rows for an audit. */
  void suspectAll() {
    ledger =
        ledger.map(
            block ->
                !block.isUnread() && block.weight() > 0 ? block.in(Block.State.SUSPECT) : block);
  }

  /** Takes note that a block's range now holds another number of rows. */
  void recount(Block block, long count) {
    ledger = ledger.with(List.of(reconciler.recount(block, count)));
  }

  /** Says which rows to go on listing one by one. */
  void keep(BlockLayout.Recent rows) {
    recent = rows;
  }

  /** Takes one turn at a block, which may start a delivery. See {@link Reconciler#reconcile}. */
  Reconciler.Outcome reconcile(Block block, long count, boolean everyRow) {
    Reconciler.Outcome outcome = reconciler.reconcile(block, count, everyRow);
    ledger = ledger.with(outcome.blocks());
    delivery = outcome.delivery();
    deletes = outcome.deletes();
    if (delivery == null) {
      ledger = layout.compact(ledger, recent);
    }
    return outcome;
  }

  /** The step for the keys that the last turn found to be gone, if there were any. */
  List<ScanStep> takeDeletes() {
    List<RowRun> runs = deletes;
    deletes = List.of();
    return runs.isEmpty() ? List.of() : List.of(new ScanStep(runs, position(), true));
  }

  boolean isDelivering() {
    return delivery != null;
  }

  /**
   * Returns the steps of the delivery's next batch, if it has one with new rows.
   *
   * @param watermarkLimit how far the delivered rows may move the watermark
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
      ledger = layout.compact(ledger, recent);
      return List.of();
    }
    List<ScanStep> steps = new ArrayList<>(portions.size());
    Ledger before = ledger;
    Block block = running.block();
    BlockLayout.Recent listed = recent;
    for (Delivery.Portion portion : portions) {
      advanceWatermark(Math.min(watermarkLimit, portion.time()));
      // The position outlives the portion, and must not keep its batch.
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

  /** Ends a delivery that is under way. Its block stays uncounted, with the rows passed on. */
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
